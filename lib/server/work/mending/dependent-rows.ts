import { groupBy } from "@/lib/common/collections";
import { Prisma, type Tx } from "@/lib/server/platform/db";

// The largest tables have no foreign keys, so a row's dependents are also found by the names of their columns. Both
// come from the catalog: a new table that follows the names needs no code here.

/** A table belongs to the first of these whose column it has, and to its task if it has a `task_id`. */
const OWNERS = {
  label_id: "labels",
  case_id: "cases",
  sample_id: "samples",
  runnable_id: "runnables",
  evaluator_id: "evaluators",
  task_id: "tasks",
};

/** Gate answers and motions are never removed, a mending's own row goes last, and a removed void outlives its label. */
const UNLINKED = [
  "gate_answers.case_id",
  "gate_answers.task_id",
  "motions.task_id",
  "mendings.task_id",
  "removed_voids.label_id",
];

type Link = { parent: string; parentColumn: string; child: string; column: string };

/** Each table's links to the tables that depend on it. */
export type Dependents = Map<string, Link[]>;

export async function loadDependents(db: Tx): Promise<Dependents> {
  const tables = await db.query<{ name: string; columns: string[] }[]>`
    SELECT c.oid::regclass::text AS name, array_agg(a.attname::text) AS columns
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    WHERE c.relkind = 'r' AND c.relnamespace = 'public'::regnamespace GROUP BY c.oid ORDER BY 1`;
  const named = tables.flatMap(({ name, columns }) =>
    Object.entries(OWNERS)
      .filter(([column]) => columns.includes(column) && !UNLINKED.includes(`${name}.${column}`))
      .filter(([column], at) => at === 0 || column === "task_id")
      .map(([column, parent]) => ({ parent, parentColumn: "id", child: name, column })),
  );
  const foreignKeys = await db.query<Link[]>`
    SELECT confrelid::regclass::text AS parent, conrelid::regclass::text AS child,
      (SELECT quote_ident(attname) FROM pg_attribute WHERE attrelid = confrelid AND attnum = confkey[1]) AS "parentColumn",
      (SELECT quote_ident(attname) FROM pg_attribute WHERE attrelid = conrelid AND attnum = conkey[1]) AS "column"
    FROM pg_constraint WHERE contype = 'f' AND connamespace = 'public'::regnamespace
      AND cardinality(conkey) = 1 AND confdeltype <> 'n' AND conrelid <> confrelid`;
  const links = new Map([...named, ...foreignKeys].map((link) => [`${link.child}.${link.column}`, link]));
  for (const name of UNLINKED) links.delete(name);
  return groupBy([...links.values()], ({ parent }) => parent);
}

/** Deletes the rows of a table whose column holds one of these values (an array), after all that depends on them. */
export async function deleteRows(tx: Tx, dependents: Dependents, table: string, column: string, values: Prisma.Sql) {
  const these = Prisma.sql`FROM ${Prisma.raw(table)} WHERE ${Prisma.raw(column)} = ANY(${values})`;
  for (const link of dependents.get(table) ?? []) {
    const { parentColumn } = link;
    const keys = parentColumn === column ? values : Prisma.sql`ARRAY(SELECT ${Prisma.raw(parentColumn)} ${these})`;
    await deleteRows(tx, dependents, link.child, link.column, keys);
  }
  await tx.execute`DELETE ${these}`;
}
