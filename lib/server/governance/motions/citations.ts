import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** The decisions whose evidence rests on any of these labels. An open motion is not one: its checks will run again. */
export async function decisionsCiting(db: Tx, taskId: number, labelIds: number[]): Promise<number[]> {
  const rows = await db.query<{ id: number }[]>`
    SELECT DISTINCT m.id FROM motions m, unnest(m.cited_labels) AS cited(id)
    JOIN unnest(${arrayOf(labelIds, "int")}) AS wanted(id) USING (id)
    WHERE m.task_id = ${taskId} AND m.status IN ('approved', 'rejected') ORDER BY m.id`;
  return rows.map(({ id }) => id);
}
