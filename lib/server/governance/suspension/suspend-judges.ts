import { z } from "zod";
import { taskPath } from "@/lib/common/paths";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import { describeGovernanceEvent } from "@/lib/rules/governance/describe-event";
import { causeOf } from "@/lib/rules/monitors/problems";
import { SYSTEM } from "@/lib/rules/permissions";
import { suspensionCauseSchema } from "@/lib/schemas/ledger/governance-events";
import type { StoredStanding } from "@/lib/schemas/standing";
import type { Events } from "@/lib/server/core/events/events";
import { record } from "@/lib/server/core/ledger/record";
import { notify } from "@/lib/server/core/notifications/notify";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { defineTaskJob } from "@/lib/server/core/tasks/task-job";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { readStandings, refreshIfOutdated } from "@/lib/server/evidence/calibration/standings";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";

function suspensionsDue({ evaluators, state }: Task, standings: StoredStanding[]) {
  return evaluators
    .filter((it) => state.status === "active" && isBlockingJudge(it) && !state.suspended.includes(it.key))
    .flatMap(({ id, key }) => {
      const status = standings.find((it) => it.evaluatorId === id && it.class === null)?.status;
      const because = suspensionCauseSchema.options.find((it) => it === status);
      return because ? ({ type: "grader.suspended", evaluator: key, because } as const) : [];
    });
}

/**
 * Suspends each blocking judge that has lost its standing, and gives the task as that leaves it. The gate, a motion
 * and the monitor all begin here, so that none of them relies on a judge that another has yet to notice.
 */
export async function suspendFailingJudges(context: TaskContext, known?: StoredStanding[]): Promise<TaskContext> {
  const standings = known ?? (await refreshIfOutdated(context));
  if (!suspensionsDue(context.task, standings).length) return context;
  const { db, task, now } = context;
  await db.transaction((tx) => recordSuspensions(tx, { task: task.name, standings, now }));
  return { ...context, task: (await loadTask(db, task.name))! };
}

export async function recordSuspensions(tx: Tx, { task, standings, now }: Events["standings.stored"]) {
  const due = async () => suspensionsDue((await loadTask(tx, task))!, standings);
  // Nearly always there is none, and then no one need wait for the ledger.
  if (!(await due()).length) return;
  await lockLedger(tx);
  const author = { actor: SYSTEM, now };
  for (const event of await due()) {
    await record(tx, author, task, event);
    await notify(tx, author, {
      task,
      kind: event.type,
      title: describeGovernanceEvent(event),
      message: "The gate holds its cases for people until a motion lifts the suspension, or it is replaced.",
      href: taskPath(task, "governance"),
      to: "power.surrender",
      cause: event.because === "uncalibrated" ? undefined : causeOf(event.because, event.evaluator),
    });
  }
}

/** Follows each write of evidence that can move a blocking judge's status, so that the gate finds it stored. */
export const storeStandings = defineTaskJob({
  name: "store-standings",
  lane: "statuses",
  payload: z.object({ task: z.string() }),
  run: (context) => suspendFailingJudges(context),
});

export const queueStandings = (tx: Tx, { task, notBefore }: Events["standings.outdated"]) =>
  enqueue(tx, storeStandings, { task }, { singletonKey: task, startAfter: notBefore });

/** For a reader: the task as `suspendFailingJudges` would leave it, with nothing written. */
export async function previewSuspensions(context: TaskContext): Promise<TaskContext> {
  const { task } = context;
  const due = suspensionsDue(task, await readStandings(context)).map(({ evaluator }) => evaluator);
  return { ...context, task: { ...task, state: { ...task.state, suspended: [...task.state.suspended, ...due] } } };
}
