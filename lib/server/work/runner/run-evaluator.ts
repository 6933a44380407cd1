import { z } from "zod";
import { isProblem } from "@/lib/common/problem";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { lastCaseId } from "@/lib/server/evidence/cases/stored-cases";
import type { Db, Tx } from "@/lib/server/platform/db";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { findRunnable, type Runnable } from "./find-runnable";
import { judgePending } from "./judge-pending";
import { handlerOf } from "./methods";
import { LEASE_MS, RunnerLease } from "./runner-lease";
import { countDraws, isWaitedFor, takesNewCases, openWorkList } from "./work-list";

async function load(db: Db, runnableId: number): Promise<[Task, Runnable]> {
  const [{ name }] = await db.query<[{ name: string }]>`
    SELECT t.name FROM runnables r JOIN tasks t ON t.id = r.task_id WHERE r.id = ${runnableId}`;
  const task = (await loadTask(db, name))!;
  return [task, await findRunnable(db, task, runnableId)];
}

async function hasWork(db: Db, [task, runnable]: [Task, Runnable], daily?: boolean) {
  const { paused, declared, status, run, cursor, drawsSeen, taskId } = runnable;
  if (paused || task.state.archived || !(declared || status === "draft")) return false;
  if (run?.status === "running" || (await isWaitedFor(db, runnable))) return true;
  if (takesNewCases(runnable, daily) && cursor < (await lastCaseId(db, taskId))) return true;
  return !!declared && drawsSeen !== (await countDraws(db, runnable));
}

/** What is needed of a runnable to queue it. */
export const QUEUED = { id: true, endpointId: true } as const;
export type Queued = Pick<Runnable, keyof typeof QUEUED>;

type When = { daily?: boolean; startAfter?: Date };

/** One that calls a model endpoint goes to the judges' lane, where its waits hold up no exact check or classifier. */
export function queueEvaluator(db: Tx, { id, endpointId }: Queued, { daily, startAfter }: When = {}): Promise<void> {
  // A delayed job has a key of its own, or an immediate one would be dropped as its duplicate.
  const singletonKey = `${id} ${!!daily} ${!!startAfter}`;
  const payload = { runnableId: id, daily, target: endpointId ?? undefined };
  return enqueue(db, endpointId === null ? runLocalEvaluator : runEvaluator, payload, { singletonKey, startAfter });
}

export const runEvaluator = defineJob({
  name: "run-evaluator",
  lane: "judges",
  // `daily` is true on the daily pass, in which offline evaluators take new cases. `target` is the endpoint.
  payload: z.object({ runnableId: z.int(), daily: z.boolean().optional(), target: z.int().optional() }),
  async run({ db, now, signal }, { runnableId, daily }) {
    const queued = await db.orm.runnable.findUnique({ where: { id: runnableId }, select: QUEUED });
    // Its task may have been deleted since it was queued.
    if (!queued) return;
    const lease = new RunnerLease(runnableId, now, signal);
    // Another job has the lease and will do this work, unless its process has died. So look again later.
    if (!(await lease.acquire(db)))
      return queueEvaluator(db, queued, { daily, startAfter: new Date(now.getTime() + LEASE_MS / 4) });
    try {
      const [task, runnable] = await load(db, runnableId);
      if (await hasWork(db, [task, runnable], daily)) {
        const evaluation = await handlerOf(runnable.method).open(runnable.method, { db, task, runnable, lease });
        await judgePending({
          db,
          task,
          runnable,
          lease,
          evaluation,
          list: await openWorkList(db, task, runnable, daily),
        });
      }
    } catch (error) {
      if (!isProblem(error)) throw error;
      lease.abort(error.message);
    } finally {
      await lease.release(db);
    }
    if (!lease.problem && (await hasWork(db, await load(db, runnableId), daily)))
      await queueEvaluator(db, queued, { daily });
  },
});

export const runLocalEvaluator = defineJob({ ...runEvaluator, name: "run-local-evaluator", lane: "checks" });

async function sweep(db: Db, daily: boolean) {
  const where = { paused: false, OR: [{ status: "registered" }, { runs: { some: { status: "running" } } }] };
  for (const queued of await db.orm.runnable.findMany({ where, select: QUEUED })) {
    if (await hasWork(db, await load(db, queued.id), daily)) await queueEvaluator(db, queued, { daily });
  }
}

/** Starts evaluators that are placed async, and any that stopped short. */
export const sweepEvaluators = defineJob({
  name: "sweep-evaluators",
  lane: "upkeep",
  payload: noPayload,
  cron: "* * * * *",
  run: ({ db }) => sweep(db, false),
});

export const sweepOfflineEvaluators = defineJob({
  name: "sweep-offline-evaluators",
  lane: "upkeep",
  payload: noPayload,
  cron: "20 2 * * *",
  run: ({ db }) => sweep(db, true),
});
