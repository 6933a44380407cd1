import type { Tx } from "@/lib/server/platform/db";

/** The sampled cases that wait for a label, in one class or in all. No one can label an erased case, so it is not one. */
export async function countWaiting(db: Tx, taskId: number, property: string, className?: string | null) {
  const [{ count }] = await db.query<[{ count: number }]>`
    SELECT count(*)::int FROM queue_items q
    WHERE task_id = ${taskId} AND property = ${property} AND open AND NOT follow_up AND sample_id IS NOT NULL
      AND (${className === undefined}::bool OR class IS NOT DISTINCT FROM ${className ?? null}::text)
      AND EXISTS (SELECT FROM case_texts WHERE case_id = q.case_id)`;
  return count;
}
