import { DISAGREEMENT_WINDOW, isPersistent } from "@/lib/rules/monitors/disagreement";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { arrayOf, insertRows } from "@/lib/server/platform/db/unnest";

/** Recounts the classes of these cases. It runs with each change to their gold, under the same lock. */
export async function settleDisagreement(tx: Tx, taskId: number, property: string, caseIds: number[]) {
  const ids = arrayOf(caseIds, "int");
  // With a bare max(id), the planner may walk all labels backwards instead of reading this case's few.
  const changed = await tx.query<{ class: string }[]>`
    ${PREPARED} WITH written AS (
      INSERT INTO overlapped_cases (case_id, property, task_id, differed, class, last_label_id)
      SELECT g.case_id, g.property, g.task_id, g.differed, (SELECT coalesce(class, '') FROM cases WHERE id = g.case_id),
        (SELECT max(id + 0) FROM labels l
          WHERE l.case_id = g.case_id AND l.property = g.property AND NOT l.adjudication AND NOT l.follow_up)
      FROM gold g WHERE g.case_id = ANY(${ids}) AND g.property = ${property} AND g.labels > 1
      ON CONFLICT (case_id, property) DO UPDATE SET differed = excluded.differed, last_label_id = excluded.last_label_id
      RETURNING case_id, class),
    removed AS (
      DELETE FROM overlapped_cases WHERE case_id = ANY(${ids}) AND property = ${property}
        AND case_id NOT IN (SELECT case_id FROM written) RETURNING class)
    SELECT class FROM written UNION SELECT class FROM removed`;
  const classes = changed.map((row) => row.class);
  if (!classes.length) return;

  const counts = await tx.query<{ class: string; overlapped: number; differed: number }[]>`
    ${PREPARED} SELECT touched.class, counts.* FROM unnest(${arrayOf(classes, "text")}) AS touched(class), LATERAL (
      SELECT count(*)::int AS overlapped, count(*) FILTER (WHERE differed)::int AS differed FROM (
        SELECT differed FROM overlapped_cases o
        WHERE o.task_id = ${taskId} AND o.property = ${property} AND o.class = touched.class
        ORDER BY last_label_id DESC LIMIT ${DISAGREEMENT_WINDOW}) latest) counts`;
  const insert = insertRows("disagreements", counts, {
    task_id: ["int", () => taskId],
    class: ["text", (it) => it.class],
    property: ["text", () => property],
    overlapped: ["int", (it) => it.overlapped],
    differed: ["int", (it) => it.differed],
    persistent: ["bool", isPersistent],
  });
  await tx.execute`${insert} ON CONFLICT (task_id, class, property) DO UPDATE SET
    overlapped = excluded.overlapped, differed = excluded.differed, persistent = excluded.persistent`;
}
