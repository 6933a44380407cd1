import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";

/** The mean score that people gave each case among the working labels of a property, by the case's row. */
export async function peopleScores(db: Tx, task: Task, property: string): Promise<Map<number, number>> {
  const rows = await db.query<{ id: number; score: number }[]>`
    SELECT case_id AS id, avg(score) AS score FROM working_labels
    WHERE task_id = ${task.id} AND property = ${property} AND score IS NOT NULL GROUP BY case_id`;
  return new Map(rows.map(({ id, score }) => [id, score]));
}
