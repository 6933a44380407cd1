import type { Tx } from "@/lib/db";
import { scheduleOf } from "@/lib/rules/runner/schedule";
import { enqueue } from "../jobs/enqueue";
import type { Task } from "../tasks/find-task";

export type Call = {
  runnableId: number;
  /** True on the daily pass, in which offline evaluators take new cases. */ daily?: boolean;
};

export const RUN_EVALUATOR = "run-evaluator";

export function wake(db: Tx, runnableId: number, { daily, startAfter }: { daily?: boolean; startAfter?: Date } = {}) {
  // A job that waits for a time must not swallow one that could start now.
  const singletonKey = `${runnableId} ${!!daily} ${!!startAfter}`;
  return enqueue(db, RUN_EVALUATOR, { runnableId, daily } satisfies Call, { singletonKey, startAfter });
}

/** New cases start the evaluators that are placed blocking, and a new draw starts them all. The rest wait for the sweep. */
export async function wakeRunnables(db: Tx, task: Task, reason: "cases" | "draw") {
  const rows = await db.$queryRaw<{ id: number; key: string }[]>`
    SELECT id, key FROM runnables WHERE task_id = ${task.id} AND status = 'registered' AND NOT paused`;
  for (const { id, key } of rows) {
    const evaluator = task.evaluators.find((it) => it.key === key);
    if (evaluator && (reason === "draw" || scheduleOf(task.state, evaluator).placement === "blocking"))
      await wake(db, id);
  }
}
