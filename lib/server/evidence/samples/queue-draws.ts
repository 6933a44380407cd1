import type { Task } from "@/lib/server/core/tasks/find-task";
import { settleGold } from "@/lib/server/evidence/gold/settle-gold";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf, unnest } from "@/lib/server/platform/db/unnest";
import type { NewDraw } from "./store";

type Overlap = { overlap: number; overlapShare: number; confirmFails?: boolean };

/**
 * Queues new draws in their order, and returns the cases that need a label. One that has gold is queued closed, so
 * that it comes back if its label is undone or voided.
 */
export async function queueDraws(
  tx: Tx,
  task: Task,
  sample: { id: number; property: string },
  draws: NewDraw[],
  wanted: Overlap,
) {
  if (!draws.length) return [];
  const { overlap, overlapShare, confirmFails = true } = wanted;
  // The overlapped cases are spread evenly through the order.
  const isOverlapped = (position: number) =>
    Math.ceil(position * overlapShare) > Math.ceil((position - 1) * overlapShare);
  const rows = unnest(draws, {
    case_id: ["int", (it) => it.caseId],
    position: ["int", (it) => it.position],
    needed: ["int", (it) => (isOverlapped(it.position) ? overlap : 1)],
  });
  const items = await tx.query<{ caseId: number; open: boolean }[]>`
    INSERT INTO queue_items AS q (case_id, property, task_id, class, needed, open, sample_id, confirm_fails)
    SELECT t.case_id, ${sample.property}::text, ${task.id}::int, (SELECT class FROM cases WHERE id = t.case_id),
      CASE WHEN known.gold THEN 1 ELSE t.needed END, NOT known.gold, ${sample.id}::int, ${confirmFails}::bool
    FROM ${rows}, LATERAL (SELECT EXISTS (SELECT FROM gold WHERE case_id = t.case_id AND property = ${sample.property}
      AND state <> 'pending' OFFSET 0) OR EXISTS (SELECT FROM rubric_examples WHERE case_id = t.case_id
      AND property = ${sample.property}) AS gold) known
    ORDER BY t.position
    ON CONFLICT (case_id, property) DO UPDATE SET sample_id = excluded.sample_id, needed = greatest(q.needed, excluded.needed),
      confirm_fails = q.confirm_fails OR excluded.confirm_fails
    RETURNING case_id AS "caseId", open AND NOT follow_up AS open`;
  const closed = items.filter(({ open }) => !open).map(({ caseId }) => caseId);
  await tx.execute`UPDATE draws SET prelabelled = true WHERE sample_id = ${sample.id} AND case_id = ANY(${arrayOf(closed, "int")})`;
  if (confirmFails && closed.length) {
    // A fail that was given before the draw, as on a held case, counts from now on and so is confirmed too.
    const fails = await tx.query<{ caseId: number }[]>`
      SELECT case_id AS "caseId" FROM gold WHERE case_id = ANY(${arrayOf(closed, "int")})
        AND property = ${sample.property} AND state = 'fail' AND labels = 1 AND import_id IS NULL`;
    if (fails.length)
      await settleGold(
        tx,
        task,
        sample.property,
        fails.map(({ caseId }) => caseId),
      );
  }
  return items.filter(({ open }) => open).map(({ caseId }) => caseId);
}
