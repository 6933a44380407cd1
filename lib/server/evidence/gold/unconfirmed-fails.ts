import type { UnconfirmedFails } from "@/lib/schemas/agreement";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { Prisma } from "@/lib/server/platform/db";
import { hasAnotherReader } from "./readers";

/** The sampled fails that rest on one reader, and whether anyone could give them a second read. */
export const countUnconfirmedFails = taskOperation("read", async ({ db, task }): Promise<UnconfirmedFails> => {
  const properties = await db.query<UnconfirmedFails["properties"]>`
    SELECT property, count(*) FILTER (WHERE readable)::int AS waiting, count(*) FILTER (WHERE NOT readable)::int AS "noReader"
    FROM (
      SELECT q.property, ${hasAnotherReader(Prisma.sql`${task.name}`)} AS readable FROM queue_items q
      WHERE q.task_id = ${task.id} AND q.open AND q.follow_up
        AND EXISTS (SELECT FROM gold WHERE case_id = q.case_id AND property = q.property AND state = 'fail' OFFSET 0)
        AND EXISTS (SELECT FROM case_texts WHERE case_id = q.case_id OFFSET 0) OFFSET 0) fails
    GROUP BY property ORDER BY property`;
  return { properties };
});
