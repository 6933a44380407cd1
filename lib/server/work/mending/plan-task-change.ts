import { plural } from "@/lib/common/format";
import { NO_OBSTACLE, refused, whyBusy, type Plan, type Planner } from "./plan";

export async function countCases({ db, task }: Planner, name?: string) {
  const { _sum } = await db.orm.caseDay.aggregate({ where: { taskId: task.id, class: name }, _sum: { cases: true } });
  return _sum.cases ?? 0;
}

export async function planArchive(planner: Planner): Promise<Plan> {
  const { name, state } = planner.task;
  const summary = `Archive ${name}`;
  if (state.archived) return refused(summary, "task_archived", `${name} is archived already.`);
  const busy = await whyBusy(planner);
  if (busy) return refused(summary, "task_busy", busy);
  return {
    ...NO_OBSTACLE,
    summary,
    effects: [
      "It leaves Home, the review queues, the monitor, the inbox and every schedule.",
      "It takes no more cases, verdicts, labels or changes, and its gate holds every case.",
      "Nothing is removed, and you can bring it back.",
    ],
    event: { type: "task.archived" },
  };
}

export function planRestore({ task: { name, state } }: Planner): Plan {
  const summary = `Bring back ${name}`;
  if (!state.archived) return refused(summary, "not_archived", `${name} is not archived.`);
  return {
    ...NO_OBSTACLE,
    summary,
    effects: [
      "It returns to Home, the review queues, the monitor and its schedules, as it was.",
      "Its gate answers again. A judge whose calibration has grown too old meanwhile is suspended.",
    ],
    event: { type: "task.restored" },
  };
}

/** A decision or a gate answer is a record of what was allowed, and so is kept for good. */
export async function whyNotDeleted({ db, task }: Planner): Promise<string | null> {
  const where = { taskId: task.id };
  if (task.simulated) return "This task is part of the demo. Hide the demo instead.";
  if (await db.orm.motion.count({ where }))
    return `A motion has touched ${task.name}, so it is kept. Archive it instead.`;
  if (await db.orm.gateAnswer.findFirst({ where, select: { number: true } }))
    return `The gate has answered on ${task.name}, so it is kept. Archive it instead.`;
  return null;
}

export async function planDeletion(planner: Planner): Promise<Plan> {
  const { db, task } = planner;
  const summary = `Delete ${task.name}`;
  const [kept, busy] = [await whyNotDeleted(planner), await whyBusy(planner)];
  if (kept) return refused(summary, "task_in_use", kept);
  if (busy) return refused(summary, "task_busy", busy);
  const cases = await countCases(planner);
  const labels = await db.orm.label.count({ where: { taskId: task.id } });
  return {
    ...NO_OBSTACLE,
    summary,
    effects: [
      `It removes ${plural(cases, "case")} with their verdicts and ${plural(labels, "label")}, for good.`,
      "The task's evaluators, rubrics, samples, suites and alerts go too. Its ledger entries stay.",
      "Its name can be used again at once.",
    ],
    event: { type: "task.deleted", cases },
  };
}
