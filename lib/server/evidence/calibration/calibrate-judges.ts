import { entry } from "@/lib/common/collections";
import { calibrate, type Calibration } from "@/lib/rules/calibration/calibrate";
import type { CalibrationData } from "@/lib/rules/calibration/calibration-data";
import { statusOf, type Standing } from "@/lib/rules/calibration/status";
import { isJudge } from "@/lib/rules/evaluators";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { loadCalibrationData } from "./load-calibration-data";

export type CalibratedJudge = {
  judge: TaskEvaluator;
  calibrationData: CalibrationData & { revision: number };
  calibration: Calibration;
  standing: Standing;
  classStandings: Map<string, Standing>;
};

const computed = new WeakMap<CalibrationData, Map<string, Calibration>>();

/**
 * Every judge of a task on all its counted gold. It only reads, and is cached for each revision of the calibration
 * data.
 */
export async function calibrateJudges(db: Tx, task: Task, now: Date): Promise<CalibratedJudge[]> {
  const { policy } = task.state;
  const loaded = new Map<string, Promise<CalibratedJudge["calibrationData"]>>();
  const results: CalibratedJudge[] = [];
  for (const judge of task.evaluators.filter(isJudge)) {
    const calibrationData = await entry(loaded, judge.property, () => loadCalibrationData(db, task, judge.property));
    const known = entry(computed, calibrationData, () => new Map());
    const calibration = entry(known, JSON.stringify([judge.key, policy]), () =>
      calibrate(calibrationData, judge.key, policy),
    );
    results.push({
      judge,
      calibrationData,
      calibration,
      standing: statusOf(calibration.overall, policy, now, calibration.drift.standingAlarm !== null),
      classStandings: new Map(
        [...calibration.classes].map(([name, measure]) => [name, statusOf(measure, policy, now)]),
      ),
    });
  }
  return results;
}

/** Calibrates one evaluator, without the cost of the rest. Undefined if it is not a judge. */
export const calibrateJudge = async (db: Tx, task: Task, evaluator: TaskEvaluator, now: Date) =>
  (await calibrateJudges(db, { ...task, evaluators: [evaluator] }, now)).at(0);
