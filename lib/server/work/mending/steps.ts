import type { Task } from "@/lib/server/core/tasks/find-task";
import { bumpGoldRevision, markDrawsChanged } from "@/lib/server/evidence/revisions/gold-revision";
import type { Tx } from "@/lib/server/platform/db";

export type StepContext = { tx: Tx; task: Task; now: Date; cursor: number };

/**
 * The stages of a mending, in order. Each call is one transaction, which holds the task's ingest lock and may change
 * evidence. A stage that returns a cursor is called again with it; the first call gets 0.
 */
export type Steps = ((step: StepContext) => Promise<number | undefined | void>)[];

/** Takes the task's gold lock, has every process read its drawn cases afresh, and returns the new revision. */
export async function markMended(tx: Tx, task: Task): Promise<number> {
  const revision = await bumpGoldRevision(tx, task.id, []);
  await tx.orm.taskRevision.updateMany({ where: { taskId: task.id }, data: { mended: revision } });
  await markDrawsChanged(tx, task.id);
  return revision;
}
