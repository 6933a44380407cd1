import { decideRelease } from "@/lib/rules/release/decide-release";
import type { Probe } from "@/lib/rules/release/rungs";
import type { NewSuite } from "@/lib/schemas/suite";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
import type { Tx } from "@/lib/server/platform/db";
import { loadTrials } from "./load-trials";

/** A task's evaluators, each with how far it can be trusted today. */
export async function probesOf(db: Tx, task: Task, now: Date): Promise<Probe[]> {
  const judges = await calibrateJudges(db, task, now);
  const structural = await db.orm.runnable.findMany({
    where: { taskId: task.id, status: "registered", method: { path: ["kind"], equals: "json-schema" } },
    select: { key: true },
  });
  return task.evaluators.map((evaluator) => {
    const calibrated = judges.find(({ judge }) => judge.key === evaluator.key);
    return {
      ...evaluator,
      structural: structural.some(({ key }) => key === evaluator.key),
      calibration: calibrated && { status: calibrated.standing.status, tpr: calibrated.calibration.overall.tpr },
    };
  });
}

export async function runSuite(db: Tx, task: Task, suite: NewSuite, probes: Probe[], worker: string | null) {
  return decideRelease(suite, probes, await loadTrials(db, task, suite, worker));
}
