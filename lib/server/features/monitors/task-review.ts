import { reviewDueAt } from "@/lib/rules/monitors/people-findings";
import type { NewReview } from "@/lib/schemas/alert";
import { closeAlerts } from "@/lib/server/core/alerts/close-alerts";
import { record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** When each of these tasks was last reviewed, and when it is due again. */
export async function reviewSchedules(db: Tx, tasks: Task[]) {
  const ids = tasks.map(({ id }) => id);
  const rows = await db.query<{ id: number; at: Date }[]>`
    SELECT DISTINCT ON (t.id) t.id, e.at FROM tasks t JOIN ledger_entries e ON e.task = t.name AND e.seq >= t.first_seq
    WHERE t.id = ANY(${arrayOf(ids, "int")}) AND e.type = 'task.reviewed' ORDER BY t.id, e.seq DESC`;
  const last = new Map(rows.map(({ id, at }) => [id, at]));
  return ({ id, state, createdAt }: Task) => ({
    reviewedAt: last.get(id) ?? null,
    dueAt: reviewDueAt(state.policy, last.get(id) ?? createdAt),
  });
}

/** The periodic look that the policy asks of a task's owner. */
export const recordReview = taskOperation("alerts.manage", (context, { note }: NewReview) =>
  context.db.transaction(async (tx) => {
    const { task, actor } = context;
    await record(tx, context, task.name, { type: "task.reviewed", note });
    await closeAlerts(tx, context, { kind: "review_overdue" }, { because: `${actor.name} recorded a review.` });
  }),
);
