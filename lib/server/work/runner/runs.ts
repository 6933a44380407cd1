import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict } from "@/lib/common/problem";
import type { Estimate, RunScope } from "@/lib/schemas/runnable";
import { governTask } from "@/lib/server/core/ledger/record";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { lastCaseId } from "@/lib/server/evidence/cases/stored-cases";
import type { Tx } from "@/lib/server/platform/db";
import { findRunnable, toView, type Runnable } from "./find-runnable";
import { handlerOf } from "./methods";
import { casesOf, nextAttempt } from "./pending-cases";
import { refuseIfOutdated } from "./refuse-outdated";
import { queueEvaluator } from "./run-evaluator";

type Wanted = { id: string; over: RunScope };

/** Gold is counted case by case. All of a task's cases are counted from the rollups, which know only of first errors. */
async function countDue(db: Tx, task: Task, runnable: Runnable, over: RunScope, now: Date) {
  const [{ due }] = await (over === "gold"
    ? db.query<[{ due: number }]>`
        SELECT count(${nextAttempt(task, runnable, now)})::int AS due FROM (${casesOf(over, runnable)}) page`
    : db.query<[{ due: number }]>`
        SELECT ((SELECT coalesce(sum(cases), 0) FROM case_days WHERE task_id = ${task.id})
          - (SELECT coalesce(sum(pass + fail + abstained), 0) FROM verdict_days
             WHERE evaluator_id = ${runnable.declared?.id ?? 0}))::int AS due`);
  return due;
}

export async function beginRun(tx: Tx, task: Task, runnable: Runnable, over: RunScope, now: Date) {
  const total = await countDue(tx, task, runnable, over, now);
  const data = {
    runnableId: runnable.id,
    over,
    status: "running",
    total,
    lastCaseId: await lastCaseId(tx, task.id),
    createdAt: now,
  };
  await tx.orm.run.createMany({ data });
  await queueEvaluator(tx, runnable);
}

export async function cancelRuns(tx: Tx, runnableId: number, now: Date) {
  await tx.orm.run.updateMany({
    where: { runnableId, status: "running" },
    data: { status: "cancelled", finishedAt: now },
  });
}

/** Judges the cases that have no verdict of it yet, and tries once more those that have only errors. */
export const startRun = taskOperation("evaluators.run", (context, { id, over }: Wanted) =>
  governTask(context, async (tx, task) => {
    const runnable = await findRunnable(tx, task, id);
    const { key, status, declared, paused, run } = runnable;
    if (paused || (status !== "draft" && !declared)) {
      throw conflict(
        "not_running",
        `${evaluatorName(key)} is ${paused ? "paused" : toView(runnable).status}, so it does not run.`,
      );
    }
    if (!declared && over !== "gold")
      throw conflict("not_registered", `${evaluatorName(key)} is a draft, which runs only on gold. Register it first.`);
    refuseIfOutdated(task, runnable);
    if (run?.status === "running")
      throw conflict("run_in_progress", `${evaluatorName(key)} is already running. Wait for it, or cancel it.`);
    await beginRun(tx, task, runnable, over, context.now);
    return toView(await findRunnable(tx, task, id));
  }),
);

export const cancelRun = taskOperation("evaluators.run", async ({ db, task, now }, { id }: { id: string }) => {
  await cancelRuns(db, (await findRunnable(db, task, id)).id, now);
});

/** What a run would cost. */
export const estimateRun = taskOperation(
  "evaluators.run",
  async ({ db, task, now }, { id, over }: Wanted): Promise<Estimate> => {
    const runnable = await findRunnable(db, task, id);
    refuseIfOutdated(task, runnable);
    const cases = await countDue(db, task, runnable, over, now);
    const estimate = await handlerOf(runnable.method).estimate?.(runnable.method, { db, task, runnable, over, now });
    return {
      cases,
      costUsd: cases * (estimate?.usdPerCase ?? 0),
      measuredCalls: estimate?.measuredCalls,
      capLeftUsd: estimate?.capLeftUsd ?? null,
    };
  },
);
