import { isProblem } from "@/lib/common/problem";
import { scorerOf } from "@/lib/rules/runner/derived-judges";
import type { Listener } from "@/lib/server/core/events/events";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { findDerived } from "@/lib/server/work/training/find-derived";
import { findRunnable } from "./find-runnable";
import { judgeAtOnce } from "./judge-at-once";
import { handlerOf } from "./methods";
import { isThresholdVersion } from "./threshold-method";

/** Undefined if it needs a job or cannot run. Its job then reports the problem. */
async function openAtOnce(db: Tx, task: Task, runnableId: number, now: Date) {
  const runnable = await findRunnable(db, task, runnableId);
  if (!runnable.declared) return;
  try {
    const evaluation = await handlerOf(runnable.method).openAtOnce?.(runnable.method, { db, task, runnable });
    return evaluation && { task, runnable, evaluation, now };
  } catch (error) {
    if (!isProblem(error)) throw error;
  }
}

/** Has those of these evaluators that need no job judge these cases now. False if there is none. */
export async function judgeWithoutJob({ db, task, now }: TaskContext, keys: string[], caseIds: number[]) {
  // A threshold version needs its scores first. The judge that gives them is older, and so comes earlier.
  const hasThreshold = task.evaluators.some((it) => keys.includes(it.key) && isThresholdVersion(it));
  const derived = hasThreshold ? await findDerived(db, task) : new Map();
  const wanted = keys.flatMap((key) => [key, scorerOf(derived, key)]);
  const where = { taskId: task.id, key: { in: wanted }, status: "registered", paused: false };
  let judged = false;
  for (const { id } of await db.orm.runnable.findMany({ where, select: { id: true }, orderBy: { id: "asc" } })) {
    const work = await openAtOnce(db, task, id, now);
    if (work) await db.transaction((tx) => judgeAtOnce(tx, work, caseIds));
    judged ||= !!work;
  }
  return judged;
}

/**
 * Gives a cascade's verdict in the same transaction as the stage's verdict that it waited for. A stage whose import was
 * undone comes back under another id.
 */
export const finishCascades: Listener<"verdicts.added"> = async (tx, { task, caseIds, now }) => {
  if (!task.evaluators.some(({ technique, configDigest }) => technique === "classifier" && configDigest)) return;
  const waiting = await tx.query<{ id: number; caseIds: number[] }[]>`
    SELECT runnable_id AS id, array_agg(case_id) AS "caseIds" FROM cascade_steps s
    WHERE case_id = ANY(${arrayOf(caseIds, "int")}) AND waits_for IS NOT NULL
      AND (EXISTS (SELECT FROM verdicts WHERE case_id = s.case_id AND evaluator_id = s.waits_for)
        OR NOT EXISTS (SELECT FROM evaluators WHERE id = s.waits_for))
    GROUP BY runnable_id`;
  for (const cascade of waiting) {
    const work = await openAtOnce(tx, task, cascade.id, now);
    if (work) await judgeAtOnce(tx, work, cascade.caseIds);
  }
};
