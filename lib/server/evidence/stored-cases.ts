import type { Tx } from "@/lib/db";
import { arrayOf } from "../unnest";

/** A case without its text. */
export type CaseFacts = {
  /** Its row; 0 until it is written. */
  id: number;
  externalId: string;
  class: string | null;
  scope: string | null;
  worker: string | null;
  scenario: string | null;
  trial: number | null;
  subjectDigest: string;
  textDigest: string;
  occurredAt: Date;
};

/** Those of these ids that the task holds. */
export async function storedCases(db: Tx, taskId: number, externalIds: string[]): Promise<Map<string, CaseFacts>> {
  // OFFSET 0 keeps it to one index probe for each id, whatever the planner believes of a table that is growing fast.
  // "+ 0" rules out the index of a task's cases by time, which looks as good for a task too new to be in the statistics.
  const rows = await db.$queryRaw<CaseFacts[]>`
    SELECT c.id, c.external_id AS "externalId", c.class, c.scope, c.worker, c.scenario, c.trial,
      encode(c.subject_digest, 'hex') AS "subjectDigest", encode(c.text_digest, 'hex') AS "textDigest",
      c.occurred_at AS "occurredAt"
    FROM unnest(${arrayOf([...new Set(externalIds)], "text")}) AS wanted(id),
      LATERAL (SELECT * FROM cases WHERE external_id = wanted.id AND task_id + 0 = ${taskId} OFFSET 0) c`;
  return new Map(rows.map((row) => [row.externalId, row]));
}
