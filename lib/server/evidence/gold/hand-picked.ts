import type { HandPicked } from "@/lib/schemas/ranking";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { Prisma } from "@/lib/server/platform/db";

/** True for a row of gold, named `g`, whose case no sample of its property has drawn. */
export const IS_UNDRAWN = Prisma.sql`NOT EXISTS (SELECT FROM draws d JOIN samples s ON s.id = d.sample_id
  WHERE d.case_id = g.case_id AND s.property = g.property)`;

/** The labels that count toward no rate because someone chose their cases. */
export const countHandPicked = taskOperation("gold.read", async ({ db, task }): Promise<HandPicked> => {
  const properties = await db.query<HandPicked["properties"]>`
    SELECT property, count(*)::int AS cases, (count(*) FILTER (WHERE state = 'fail'))::int AS fails
    FROM working_gold g WHERE task_id = ${task.id} AND state IN ('pass', 'fail') AND ${IS_UNDRAWN}
    GROUP BY property ORDER BY property`;
  return { properties };
});
