import type { Retention, RetentionChange } from "@/lib/schemas/erasure";
import { enqueue } from "../jobs/enqueue";
import { governTask, record } from "../ledger/record";
import { operation, taskOperation } from "../operation";
import { visibleTasks } from "../tasks/find-task";

export const listRetention = operation("read", async (context): Promise<{ retention: Retention[] }> => {
  const days = new Map((await context.db.retention.findMany()).map((row) => [row.taskId, row.days]));
  return {
    retention: (await visibleTasks(context)).map(({ id, name }) => ({ task: name, days: days.get(id) ?? null })),
  };
});

export const setRetention = taskOperation("settings.manage", (context, { days, reason }: RetentionChange) =>
  governTask(context, async (tx, { id: taskId, name }): Promise<Retention> => {
    const before = await tx.retention.findUnique({ where: { taskId } });
    if (days !== (before?.days ?? null)) {
      if (days === null) await tx.retention.delete({ where: { taskId } });
      else await tx.retention.upsert({ where: { taskId }, create: { taskId, days }, update: { days } });
      await record(tx, context, name, { type: "retention.set", days, reason });
      await enqueue(tx, "expire-text", undefined, { singletonKey: "all" });
    }
    return { task: name, days };
  }),
);
