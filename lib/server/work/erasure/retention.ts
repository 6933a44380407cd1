import { refuseIfChanged } from "@/lib/common/stale-version";
import type { Retention, RetentionChange } from "@/lib/schemas/erasure";
import { operation } from "@/lib/server/core/access/operation";
import { governTask, record } from "@/lib/server/core/ledger/record";
import { visibleTasks } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { expireText } from "./expire-text";

export const listRetention = operation("read", async (context): Promise<{ retention: Retention[] }> => {
  const days = new Map((await context.db.orm.retention.findMany()).map((row) => [row.taskId, row.days]));
  return {
    retention: (await visibleTasks(context)).map(({ id, name }) => ({ task: name, days: days.get(id) ?? null })),
  };
});

export const setRetention = taskOperation("settings.manage", (context, { days, reason, was }: RetentionChange) =>
  governTask(context, async (tx, { id: taskId, name }): Promise<Retention> => {
    const before = await tx.orm.retention.findUnique({ where: { taskId } });
    refuseIfChanged("The limit", was, { days: before?.days ?? null });
    if (days !== (before?.days ?? null)) {
      if (days === null) await tx.orm.retention.delete({ where: { taskId } });
      else await tx.orm.retention.upsert({ where: { taskId }, create: { taskId, days }, update: { days } });
      await record(tx, context, name, { type: "retention.set", days, reason });
      await enqueue(tx, expireText, undefined, { singletonKey: "all" });
    }
    return { task: name, days };
  }),
);
