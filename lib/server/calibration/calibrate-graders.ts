import { entry } from "@/lib/collections";
import type { Tx } from "@/lib/db";
import { calibrate, type Calibration } from "@/lib/rules/calibration/calibrate";
import type { Evidence } from "@/lib/rules/calibration/evidence";
import { statusOf, type Standing } from "@/lib/rules/calibration/status";
import { isGrader } from "@/lib/rules/evaluators";
import type { Task, TaskEvaluator } from "../tasks/find-task";
import { loadEvidence } from "./load-evidence";

export type CalibratedGrader = {
  grader: TaskEvaluator;
  evidence: Evidence & { revision: number };
  calibration: Calibration;
  standing: Standing;
  classStandings: Map<string, Standing>;
};

const computed = new WeakMap<Evidence, Map<string, Calibration>>();

/** Every grader of a task on all its counted gold. It only reads, and is computed once for each state of the evidence. */
export async function calibrateGraders(db: Tx, task: Task, now: Date): Promise<CalibratedGrader[]> {
  const { policy } = task.state;
  const loaded = new Map<string, Promise<CalibratedGrader["evidence"]>>();
  const results: CalibratedGrader[] = [];
  for (const grader of task.evaluators.filter(isGrader)) {
    const evidence = await entry(loaded, grader.property, () => loadEvidence(db, task, grader.property));
    const known = entry(computed, evidence, () => new Map());
    const calibration = entry(known, JSON.stringify([grader.key, policy]), () =>
      calibrate(evidence, grader.key, policy),
    );
    results.push({
      grader,
      evidence,
      calibration,
      standing: statusOf(calibration.overall, policy, now, calibration.drift.standingAlarm !== null),
      classStandings: new Map(
        [...calibration.classes].map(([name, measure]) => [name, statusOf(measure, policy, now)]),
      ),
    });
  }
  return results;
}

/** One evaluator alone, without the cost of the rest. Undefined if it is no grader. */
export const calibrateGrader = async (db: Tx, task: Task, evaluator: TaskEvaluator, now: Date) =>
  (await calibrateGraders(db, { ...task, evaluators: [evaluator] }, now)).at(0);
