import type { Tx } from "@/lib/db";
import { reviewDueAt } from "@/lib/rules/monitors/people-findings";
import type { NewReview } from "@/lib/schemas/alert";
import { record } from "../ledger/record";
import { taskOperation } from "../operation";
import type { Task } from "../tasks/find-task";

export async function reviewSchedule(db: Tx, task: Task) {
  const last = await db.ledgerEntry.findFirst({
    where: { task: task.name, type: "task.reviewed" },
    orderBy: { seq: "desc" },
    select: { at: true },
  });
  return { reviewedAt: last?.at ?? null, dueAt: reviewDueAt(task.state.policy, last?.at ?? task.createdAt) };
}

/** The periodic look that the policy asks of a task's owner. */
export const recordReview = taskOperation("alerts.manage", (context, { note }: NewReview) =>
  context.db.$transaction(async (tx) => {
    const { task, now } = context;
    await record(tx, context, task.name, { type: "task.reviewed", note });
    const where = { taskId: task.id, kind: "review_overdue", closedAt: null };
    await tx.alert.updateMany({ where, data: { openKey: null, closedAt: now } });
  }),
);
