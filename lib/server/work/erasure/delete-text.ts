import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { forgetAnswersQuotingCases } from "@/lib/server/platform/idempotency/keyed-requests";
import { eraseWaitingReasons } from "@/lib/server/work/telemetry/waiting-verdicts";
import { markStoppedJudges } from "./example-judges";

/** Every table of erasable text, and the column that ties it to a case. Its name ends in `_texts`. */
export async function textTables(db: Tx) {
  return db.query<{ name: string; key: "case_id" | "label_id" | null }[]>`
    SELECT c.oid::regclass::text AS name,
      (SELECT min(attname::text) FROM pg_attribute WHERE attrelid = c.oid AND attname IN ('case_id', 'label_id')) AS key
    FROM pg_class c WHERE c.relkind = 'r' AND c.relnamespace = 'public'::regnamespace AND c.relname ~ '_texts$'`;
}

/** Deletes all the text of these cases, and of what was said about them. Returns the cases that still had theirs. */
export async function deleteText(tx: Tx, caseIds: number[]): Promise<Set<number>> {
  const ids = arrayOf(caseIds, "int");
  const had = await tx.query<{ id: number }[]>`
    DELETE FROM case_texts WHERE case_id = ANY(${ids}) RETURNING case_id AS id`;
  for (const { name, key } of await textTables(tx)) {
    const table = Prisma.raw(name);
    if (key === "case_id") await tx.execute`DELETE FROM ${table} WHERE case_id = ANY(${ids})`;
    if (key === "label_id") {
      await tx.execute`DELETE FROM ${table} WHERE label_id IN (SELECT id FROM labels WHERE case_id = ANY(${ids}))`;
    }
  }
  await eraseWaitingReasons(tx, caseIds);
  await forgetAnswersQuotingCases(tx);
  await markStoppedJudges(tx, arrayOf(caseIds, "int"));
  return new Set(had.map(({ id }) => id));
}
