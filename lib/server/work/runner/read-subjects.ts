import type { Subject } from "@/lib/rules/runner/judgement";
import { caseContent, type StoredText } from "@/lib/server/evidence/cases/find-case";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** What an evaluator may see of these cases, by row. An erased one is absent. */
export async function readSubjects(db: Tx, caseIds: number[]): Promise<Map<number, Subject>> {
  const rows = await db.query<(StoredText & { id: number })[]>`
    SELECT case_id AS id, input, output, reference, intent, evidence, NULL AS metadata
    FROM case_texts WHERE case_id = ANY(${arrayOf(caseIds, "int")})`;
  return new Map(rows.map((row) => [row.id, caseContent(row)]));
}
