import { reviewDueAt } from "@/lib/rules/monitors/people-findings";
import type { NewReview } from "@/lib/schemas/alert";
import { entriesOf } from "@/lib/server/core/ledger/read-records";
import { record } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";

export async function reviewSchedule(db: Tx, task: Task) {
  const last = await db.orm.ledgerEntry.findFirst({
    where: { ...(await entriesOf(db, task.name)), type: "task.reviewed" },
    orderBy: { seq: "desc" },
    select: { at: true },
  });
  return { reviewedAt: last?.at ?? null, dueAt: reviewDueAt(task.state.policy, last?.at ?? task.createdAt) };
}

/** The periodic look that the policy asks of a task's owner. */
export const recordReview = taskOperation("alerts.manage", (context, { note }: NewReview) =>
  context.db.transaction(async (tx) => {
    const { task, now } = context;
    await record(tx, context, task.name, { type: "task.reviewed", note });
    const where = { taskId: task.id, kind: "review_overdue", closedAt: null };
    await tx.orm.alert.updateMany({ where, data: { openKey: null, closedAt: now } });
  }),
);
