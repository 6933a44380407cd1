import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { ofCases } from "./imported-rows";

const BUCKET = Prisma.sql`(c.occurred_at AT TIME ZONE 'UTC')::date AS day, coalesce(c.class, '') AS class,
  coalesce(c.scope, '') AS scope, coalesce(c.worker, '') AS worker`;

/**
 * Deletes the verdicts `v` of these cases that meet a condition, takes them out of the daily rollups, and returns the
 * cases that lost one. Of each evaluator's attempts on a case, the condition must pick the last ones.
 */
export async function removeVerdicts(tx: Tx, caseIds: number[], goes: Prisma.Sql): Promise<number[]> {
  if (!caseIds.length) return [];
  const sameKey = Prisma.sql`(t.case_id, t.evaluator_id, t.attempt) = (g.case_id, g.evaluator_id, g.attempt)`;
  const inPage = Prisma.sql`case_id = ANY(${arrayOf(caseIds, "int")})`;
  // With its counted attempt gone, a case that keeps earlier ones, which were all errors, stands as an error again.
  const [{ changed }] = await tx.query<[{ changed: number[] }]>`
    WITH gone AS (DELETE FROM verdicts v WHERE v.${inPage} AND ${goes} RETURNING v.*),
    texts AS (DELETE FROM verdict_texts t USING gone g WHERE t.${inPage} AND g.text_digest IS NOT NULL AND ${sameKey}),
    resent AS (DELETE FROM resends t USING gone g WHERE t.${inPage} AND ${sameKey}),
    pairs AS (
      SELECT case_id, evaluator_id, min(attempt) AS first, min(verdict::text) FILTER (WHERE counted) AS outcome,
        sum(cost_usd) AS cost_usd, count(cost_usd) AS costed, sum(latency_ms) AS latency_ms, count(latency_ms) AS timed
      FROM gone GROUP BY 1, 2),
    sums AS (
      SELECT p.evaluator_id, ${BUCKET}, count(*) FILTER (WHERE outcome = 'pass') AS pass,
        count(*) FILTER (WHERE outcome = 'fail') AS fail, count(*) FILTER (WHERE outcome = 'abstained') AS abstained,
        count(*) FILTER (WHERE outcome IS NULL AND first = 1) - count(*) FILTER (WHERE outcome IS NOT NULL AND first > 1) AS error,
        coalesce(sum(p.cost_usd), 0) AS cost_usd, sum(costed) AS costed, coalesce(sum(p.latency_ms), 0) AS latency_ms, sum(timed) AS timed
      FROM pairs p, LATERAL (SELECT * FROM cases WHERE id = p.case_id OFFSET 0) c GROUP BY 1, 2, 3, 4, 5),
    rolled AS (
      UPDATE verdict_days d SET pass = d.pass - s.pass, fail = d.fail - s.fail, abstained = d.abstained - s.abstained,
        error = d.error - s.error, costed = d.costed - s.costed, timed = d.timed - s.timed,
        cost_usd = CASE WHEN d.costed = s.costed THEN 0 ELSE d.cost_usd - s.cost_usd END,
        latency_ms = CASE WHEN d.timed = s.timed THEN 0 ELSE d.latency_ms - s.latency_ms END
      FROM sums s WHERE (d.evaluator_id, d.day, d.class, d.scope, d.worker) = (s.evaluator_id, s.day, s.class, s.scope, s.worker))
    SELECT ARRAY(SELECT DISTINCT case_id FROM pairs) AS changed`;
  return changed;
}

/** Takes cases that are about to be deleted out of the daily rollups. */
export function rollDownCases(tx: Tx, taskId: number, caseIds: number[]) {
  return tx.execute`UPDATE case_days d SET cases = d.cases - s.cases
    FROM (SELECT ${BUCKET}, count(*) AS cases FROM ${ofCases("cases", "c", caseIds, "id")} GROUP BY 1, 2, 3, 4) s
    WHERE (d.task_id, d.day, d.class, d.scope, d.worker) = (${taskId}, s.day, s.class, s.scope, s.worker)`;
}

/** A day that nothing is left of would still name its class, scope and worker. */
export async function dropEmptyDays(tx: Tx, taskId: number) {
  await tx.execute`DELETE FROM case_days WHERE task_id = ${taskId} AND cases = 0`;
  await tx.execute`DELETE FROM verdict_days
    WHERE evaluator_id IN (SELECT id FROM evaluators WHERE task_id = ${taskId}) AND pass + fail + abstained + error = 0`;
}
