import { taskPath } from "@/lib/paths";
import { isBlockingGrader } from "@/lib/rules/evaluators";
import { describeGovernanceEvent } from "@/lib/rules/governance/describe-event";
import { SYSTEM } from "@/lib/rules/permissions";
import { suspensionCauseSchema } from "@/lib/schemas/ledger/governance-events";
import { readStandings, type StoredStanding } from "../calibration/standings";
import { STORE_STANDINGS } from "../gold/touch-gold";
import { defineTaskJob } from "../jobs/task-job";
import { governTask, record } from "../ledger/record";
import { notify } from "../notifications/notify";
import type { TaskContext } from "../operation";
import { loadTask, type Task } from "../tasks/find-task";

function suspensionsDue({ evaluators, state }: Task, standings: StoredStanding[]) {
  return evaluators
    .filter((it) => state.status === "active" && isBlockingGrader(it) && !state.suspended.includes(it.key))
    .flatMap(({ id, key }) => {
      const status = standings.find((it) => it.evaluatorId === id && it.class === null)?.status;
      const because = suspensionCauseSchema.options.find((it) => it === status);
      return because ? ({ type: "grader.suspended", evaluator: key, because } as const) : [];
    });
}

/**
 * Suspends each blocking grader that has lost its standing, and gives the task as that leaves it. The gate, a motion
 * and the monitor all begin here, so that none of them relies on a grader that another has yet to notice.
 */
export async function withSuspensions(context: TaskContext, known?: StoredStanding[]): Promise<TaskContext> {
  const standings = known ?? (await readStandings(context));
  if (!suspensionsDue(context.task, standings).length) return context;
  const task = await governTask(context, async (tx, current) => {
    for (const event of suspensionsDue(current, standings)) {
      await record(tx, { ...context, actor: SYSTEM }, current.name, event);
      await notify(tx, context, {
        task: current.name,
        kind: event.type,
        title: describeGovernanceEvent(event),
        message: "The gate holds its cases for people until a motion lifts the suspension, or it is replaced.",
        href: taskPath(current.name, "governance"),
        to: "power.surrender",
      });
    }
    return (await loadTask(tx, current.name))!;
  });
  return { ...context, task };
}

/** Follows each write of evidence that can move a blocking grader's status, so that the gate finds it stored. */
export const storeStandings = defineTaskJob(STORE_STANDINGS, (context) => withSuspensions(context));
