import { entry } from "@/lib/common/collections";
import { finishGivingWay, giveWay } from "@/lib/common/give-way";
import { calibrating, type Calibration } from "@/lib/rules/calibration/calibrate";
import type { CalibrationData } from "@/lib/rules/calibration/calibration-data";
import { CaseTable } from "@/lib/rules/calibration/case-table";
import { statusOf, type Standing } from "@/lib/rules/calibration/status";
import { isJudge } from "@/lib/rules/evaluators";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { sum } from "@/lib/stats";
import { loadCalibrationData } from "./load-calibration-data";

export type CalibratedJudge = {
  judge: TaskEvaluator;
  calibrationData: CalibrationData & { revision: number };
  calibration: Calibration;
  /** False once every case has been drawn, so that more labels need new cases. */
  canDraw: boolean;
  standing: Standing;
  classStandings: Map<string, Standing>;
};

const computed = new WeakMap<CalibrationData, Map<string, Promise<Calibration>>>();

/** The work grows with the kinds of case and the judges. Past this much, other requests are answered between judges. */
const SLOW_WORK = 5_000;
const isSlow = ({ evaluators }: Task, { drawn }: CalibrationData) =>
  CaseTable.of(drawn).kinds.length * evaluators.length > SLOW_WORK;

/**
 * Every judge of a task on all its counted gold. It only reads, and is cached for each revision of the calibration
 * data.
 */
export async function calibrateJudges(db: Tx, task: Task, now: Date): Promise<CalibratedJudge[]> {
  const { policy } = task.state;
  const loaded = new Map<string, Promise<CalibratedJudge["calibrationData"]>>();
  const drawable = new Map<string, Promise<boolean>>();
  const results: CalibratedJudge[] = [];
  for (const judge of task.evaluators.filter(isJudge)) {
    const calibrationData = await entry(loaded, judge.property, () => loadCalibrationData(db, task, judge.property));
    const known = entry(computed, calibrationData, () => new Map<string, Promise<Calibration>>());
    const key = JSON.stringify([judge, policy]);
    const kept = known.get(key);
    const hasLapsed = kept && ((await kept).drift.waitsUntil ?? Infinity) <= now.getTime();
    if (hasLapsed && known.get(key) === kept) known.delete(key);
    if (!known.has(key) && isSlow(task, calibrationData)) await giveWay();
    const calibration = await entry(known, key, () =>
      finishGivingWay(calibrating(calibrationData, judge, policy, now)),
    );
    const canDraw = await entry(drawable, judge.property, () => hasUndrawnCases(db, task, calibrationData));
    results.push({
      judge,
      calibrationData,
      calibration,
      canDraw,
      standing: statusOf(calibration.overall, policy, now, calibration.drift.standingAlarm !== null, {
        forecast: true,
        canDraw,
      }),
      classStandings: new Map(
        [...calibration.classes].map(([name, measure]) => [name, statusOf(measure, policy, now, false, { canDraw })]),
      ),
    });
  }
  return results;
}

export const classesBelow = ({ classStandings }: CalibratedJudge) =>
  [...classStandings].filter(([, { status }]) => status === "below").map(([name]) => name);

/** The task's cases are counted only when its samples have none left. */
export async function hasUndrawnCases(db: Tx, task: Task, { samples, drawn }: CalibrationData) {
  const sizeOf = (own: typeof samples) => sum(own, ({ strata }) => sum(strata, ({ size }) => size));
  if (sizeOf(samples) > drawn.length) return true;
  const { _sum } = await db.orm.caseDay.aggregate({ where: { taskId: task.id }, _sum: { cases: true } });
  return (_sum.cases ?? 0) > sizeOf(samples.filter((sample) => sample.class === null));
}

/** Calibrates one evaluator, without the cost of the rest. Undefined if it is not a judge. */
export const calibrateJudge = async (db: Tx, task: Task, evaluator: TaskEvaluator, now: Date) =>
  (await calibrateJudges(db, { ...task, evaluators: [evaluator] }, now)).at(0);
