import { addDays } from "@/lib/common/time";
import type { Queues } from "@/lib/schemas/review";
import { operation } from "@/lib/server/core/access/operation";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { isSealed } from "@/lib/server/evidence/holdout/seals";
import { Prisma } from "@/lib/server/platform/db";
import { countQueues, tasksToReview } from "./queue";

/** What is left of each task that has cases waiting, the most urgent first. */
export const listQueues = operation(
  "review.label",
  async (context, input: { task?: string | null }): Promise<Queues> => {
    const { db, actor, now } = context;
    const tasks = await tasksToReview(context, input.task);
    const queues = (await countQueues(db, context, tasks)).flatMap(({ taskId, ...counts }) => {
      const { name, simulated, state } = tasks.find(({ id }) => id === taskId)!;
      const description = state.declaration.description ?? null;
      return Object.values(counts).some(Boolean) ? { task: name, description, simulated, ...counts } : [];
    });
    const where = { userId: actor.id, state: "labelled" as const, taskId: { in: tasks.map(({ id }) => id) } };
    return {
      queues: queues.sort((a, b) => b.urgent - a.urgent || b.available - a.available),
      labelled: {
        lastDay: await db.orm.assignment.count({ where: { ...where, labelledAt: { gt: addDays(now, -1) } } }),
        total: await db.orm.assignment.count({ where }),
      },
    };
  },
);

/** The failure modes that the task's recent labels and its owners name, the commonest first. It says nothing of any one case. */
export const listTags = taskOperation("review.label", async ({ db, actor, task }) => {
  const sealed = isSealed(Prisma.sql`own.case_id`, Prisma.sql`own.property`);
  const rows = await db.query<{ tag: string }[]>`
    SELECT tag FROM (SELECT tag FROM (
      SELECT label_ids FROM assignments WHERE task_id = ${task.id} AND state = 'labelled' ORDER BY id DESC LIMIT 5000) a,
      LATERAL (SELECT unnest(coalesce((SELECT e.tags FROM label_tag_edits e WHERE e.label_id = own.id), tags)) AS tag
        FROM labels own
        WHERE id = ANY(a.label_ids) AND (user_id = ${actor.id} OR NOT ${sealed})) l
      UNION ALL (SELECT tag FROM case_tags WHERE task_id = ${task.id} LIMIT 5000)) given
    GROUP BY tag ORDER BY count(*) DESC, tag LIMIT 200`;
  return { tags: rows.map(({ tag }) => tag) };
});
