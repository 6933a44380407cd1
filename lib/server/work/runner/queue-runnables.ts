import { scheduleOf } from "@/lib/rules/runner/schedule";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { queueEvaluator, type Queued } from "./run-evaluator";

async function queueRunnables(db: Tx, task: Task, wanted: (evaluator: TaskEvaluator) => boolean) {
  const rows = await db.query<(Queued & { key: string })[]>`
    ${PREPARED} SELECT id, key, endpoint_id AS "endpointId" FROM runnables WHERE task_id = ${task.id} AND status = 'registered' AND NOT paused`;
  for (const { key, ...runnable } of rows) {
    if (task.evaluators.some((it) => it.key === key && wanted(it))) await queueEvaluator(db, runnable);
  }
}

/** New cases start the evaluators that the gate waits for. The rest wait for the sweep. */
export const queueBlockingRunnables = (db: Tx, { task }: { task: Task }) =>
  queueRunnables(db, task, (evaluator) => scheduleOf(task.state, evaluator).placement === "blocking");

/** Every evaluator needs a verdict on a drawn case, or its label measures nothing. */
export const queueAllRunnables = (db: Tx, { task }: { task: Task }) => queueRunnables(db, task, () => true);
