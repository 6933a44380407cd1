import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

// Which rows go with an import. The preview and the undo itself share these conditions, so that they agree.

/** How many cases one statement, or one step of a mending, takes. */
export const PAGE = 1_000;

export type Undone = {
  id: string;
  seq: number;
  /** The evaluators that the console runs itself. Their verdicts are no one's work, and it makes them again. */
  ownRun: number[];
};

export async function loadUndone(db: Tx, taskId: number, { id, seq }: { id: string; seq: number }): Promise<Undone> {
  const rows = await db.query<{ id: number }[]>`
    SELECT e.id FROM evaluators e JOIN runnables r USING (task_id, key) WHERE e.task_id = ${taskId}`;
  return { id, seq, ownRun: rows.map((it) => it.id) };
}

/** Every case that an import named, in ascending order. */
export async function casesOfImport(db: Tx, importSeq: number): Promise<number[]> {
  const ids = new Set<number>();
  for (let after = -1; ;) {
    const page = await db.query<{ position: number; caseIds: number[] }[]>`
      SELECT position, case_ids AS "caseIds" FROM import_chunks
      WHERE import_seq = ${importSeq} AND position > ${after} ORDER BY position LIMIT 25`;
    if (!page.length) return [...Int32Array.from(ids).sort()];
    for (const { caseIds } of page) for (const id of caseIds) ids.add(id);
    after = page.at(-1)!.position;
  }
}

/** OFFSET 0 keeps each of these to one index probe a row, whatever the planner believes of a table that just grew. */
const exists = (rows: Prisma.Sql) => Prisma.sql`EXISTS (SELECT FROM ${rows} OFFSET 0)`;

/** The rows of a table that belong to these cases, under an alias. */
export const ofCases = (table: string, alias: string, caseIds: number[], column = "case_id") =>
  Prisma.sql`unnest(${arrayOf(caseIds, "int")}) AS wanted(wanted_id),
    LATERAL (SELECT * FROM ${Prisma.raw(table)} WHERE ${Prisma.raw(column)} = wanted_id OFFSET 0) ${Prisma.raw(alias)}`;

/** The import alone sent the verdict of this alias. */
function isOwnVerdict({ seq }: Undone, alias: string) {
  const v = Prisma.raw(alias);
  const resent = Prisma.sql`resends r
    WHERE (r.case_id, r.evaluator_id, r.attempt) = (${v}.case_id, ${v}.evaluator_id, ${v}.attempt)`;
  return Prisma.sql`(${v}.import_seq IS NOT DISTINCT FROM ${seq} AND NOT ${exists(resent)})`;
}

export const isOthersVerdict = (undone: Undone, alias: string) =>
  Prisma.sql`(NOT ${isOwnVerdict(undone, alias)} AND ${Prisma.raw(alias)}.evaluator_id <> ALL(${arrayOf(undone.ownRun, "int")}))`;

/** The import alone gave the label `l`. */
export const isOwnLabel = ({ id }: Undone) =>
  Prisma.sql`(l.import_id IS NOT DISTINCT FROM ${id} AND NOT ${exists(Prisma.sql`label_resends r WHERE r.label_id = l.id`)})`;

/** The label `l` is a ruling on labels of which one is the import's, and so has lost its grounds. */
export function rulesOnOwnLabel(undone: Undone) {
  const ruled = Prisma.sql`(SELECT l.case_id, l.property, l.id) ruling, labels l
    WHERE (l.case_id, l.property) = (ruling.case_id, ruling.property) AND l.id < ruling.id AND ${isOwnLabel(undone)}`;
  return Prisma.sql`(l.adjudication AND ${exists(ruled)})`;
}

const attemptsOfV = Prisma.sql`verdicts w WHERE (w.case_id, w.evaluator_id) = (v.case_id, v.evaluator_id)`;

/** On a case that stays, the verdict `v` goes if it is the import's, or a later attempt: attempts have no gaps. */
export function verdictGoes(undone: Undone, discardWork: boolean) {
  const followsOwn = exists(Prisma.sql`${attemptsOfV} AND w.attempt < v.attempt AND ${isOwnVerdict(undone, "w")}`);
  const goes = Prisma.sql`(${isOwnVerdict(undone, "v")} OR (v.attempt > 1 AND ${followsOwn}))`;
  if (discardWork) return goes;
  const others = exists(Prisma.sql`${attemptsOfV} AND w.attempt >= v.attempt AND ${isOthersVerdict(undone, "w")}`);
  return Prisma.sql`(${goes} AND NOT ${others})`;
}

/**
 * Those of these cases that go. One stays if someone else sent it, the gate answered on it or a rubric shows it.
 * Without `discardWork` so does one that holds other work, which can only have come since the undo began.
 */
export async function casesThatGo(db: Tx, undone: Undone, caseIds: number[], discardWork: boolean) {
  const holders = [
    Prisma.sql`resends WHERE case_id = c.id AND evaluator_id = 0`,
    Prisma.sql`gate_answers WHERE case_id = c.id`,
    Prisma.sql`rubric_examples WHERE case_id = c.id`,
  ];
  if (!discardWork) {
    holders.push(
      Prisma.sql`labels l WHERE l.case_id = c.id AND NOT ${isOwnLabel(undone)}`,
      Prisma.sql`verdicts v WHERE v.case_id = c.id AND ${isOthersVerdict(undone, "v")}`,
    );
  }
  const [{ ids }] = await db.query<[{ ids: number[] }]>`
    SELECT ARRAY(SELECT c.id FROM ${ofCases("cases", "c", caseIds, "id")}
      WHERE c.import_seq = ${undone.seq} AND NOT (${Prisma.join(holders.map(exists), " OR ")})) AS ids`;
  return ids;
}

export function without(caseIds: number[], gone: number[]) {
  const left = new Set(gone);
  return caseIds.filter((id) => !left.has(id));
}
