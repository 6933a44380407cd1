import { mapResult, queryStatement, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** A case without its text. */
export type CaseFacts = {
  /** Its row; 0 until it is written. */
  id: number;
  externalId: string;
  class: string | null;
  group: string | null;
  scope: string | null;
  worker: string | null;
  scenario: string | null;
  trial: number | null;
  subjectDigest: string;
  textDigest: string;
  occurredAt: Date;
};

/** The cases with these ids that the task holds, by id. */
export const storedCases = async (db: Tx, taskId: number, externalIds: string[]) =>
  (await db.run(lookUpCases(taskId, externalIds, 0))).known;

/**
 * Finds those of these ids that the task holds, and reserves a row id for each of the others, up to `most`. It is one
 * statement, so that the database does not wait for the server between the two.
 */
export function lookUpCases(taskId: number, externalIds: string[], most: number) {
  const wanted = [...new Set(externalIds)];
  // OFFSET 0 keeps it to one index probe for each id, whatever the planner believes of a table that is growing fast.
  // "+ 0" rules out the index of a task's cases by time, which looks as good for a task too new to be in the statistics.
  const lookUp = queryStatement<[{ found: CaseFacts[] | null; rowIds: number[] | null }]>`
    WITH found AS (
      SELECT c.id, c.external_id AS "externalId", c.class, c.group_name AS "group", c.scope, c.worker, c.scenario, c.trial,
        encode(c.subject_digest, 'hex') AS "subjectDigest", encode(c.text_digest, 'hex') AS "textDigest",
        c.occurred_at AS "occurredAt"
      FROM unnest(${arrayOf(wanted, "text")}) AS wanted(id),
        LATERAL (SELECT * FROM cases WHERE external_id = wanted.id AND task_id + 0 = ${taskId} OFFSET 0) c)
    SELECT (SELECT json_agg(found) FROM found) AS found,
      (SELECT json_agg(nextval('cases_id_seq'))
        FROM generate_series(1, least(${most}::int, ${wanted.length}::int - (SELECT count(*) FROM found)))) AS "rowIds"`;
  return mapResult(lookUp, ([{ found, rowIds }]) => ({
    known: new Map(found?.map((it) => [it.externalId, { ...it, occurredAt: new Date(it.occurredAt) }])),
    rowIds: rowIds ?? [],
  }));
}

export async function lastCaseId(db: Tx, taskId: number) {
  return (await db.orm.case.findFirst({ where: { taskId }, orderBy: { id: "desc" }, select: { id: true } }))?.id ?? 0;
}
