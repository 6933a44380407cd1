import { allGold, designOfClass } from "@/lib/rules/calibration/calibrate";
import { dayOf, isSettled, type GoldCase, type GoldKind } from "@/lib/rules/calibration/calibration-data";
import { NO_CASES, type Cases } from "@/lib/rules/calibration/cases";
import { LABELLED_AT, occurring } from "@/lib/rules/calibration/columns";
import { byRate } from "@/lib/rules/calibration/hits";
import { measureJudge, type Measure } from "@/lib/rules/calibration/measure";
import { statusOf, type Standing } from "@/lib/rules/calibration/status";
import type {
  CalibrationQuery,
  CalibrationReport,
  JudgeCalibration,
  CalibrationFigures,
} from "@/lib/schemas/calibration";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Interval } from "@/lib/stats";
import { calibrateJudges, type CalibratedJudge } from "./calibrate-judges";

export const getCalibration = taskOperation(
  "read",
  async (context, query: CalibrationQuery): Promise<CalibrationReport> => ({
    positive: "fail",
    bars: barsOf(context.task),
    evaluators: (await calibrateJudges(context.db, context.task, context.now)).map((calibrated) =>
      describeJudge(context, calibrated, query),
    ),
  }),
);

export function barsOf({ state }: Task): CalibrationReport["bars"] {
  const { minTpr, minTnr, maxAbstentionRate, maxCalibrationAgeDays, minLabels } = state.policy;
  return { minTpr, minTnr, maxAbstentionRate, maxCalibrationAgeDays, minLabels };
}

/**
 * True for a label that came after the judge was registered, or in the same import. A judge could have been tuned to
 * an older one.
 */
export const isFreshFor = (judge: TaskEvaluator, it: GoldCase) =>
  it.gold.labelledAt >= judge.registeredAt.getTime() || cameWith(judge, it);

const cameWith = ({ importId }: TaskEvaluator, { gold }: GoldKind) => importId !== null && gold.importId === importId;

/** The cases whose labels the judge could have been tuned to. */
function olderThan(judge: TaskEvaluator, cases: Cases) {
  const registeredAt = judge.registeredAt.getTime();
  return cases.where((it) => !cameWith(judge, it)).whereValue(LABELLED_AT, (at) => at < registeredAt);
}

function describeJudge(
  { task, now }: TaskContext,
  calibrated: CalibratedJudge,
  query: CalibrationQuery,
): JudgeCalibration {
  const { judge, calibrationData, calibration } = calibrated;
  const { key, property, technique, version, authority } = judge;
  const { policy, suspended } = task.state;
  const { periodAfter, standingAlarm } = calibration.drift;
  const designs = allGold(calibrationData);
  const dated = Boolean(query.from ?? query.to);
  const shown = (cases: Cases) => (dated ? occurring(cases, query) : cases.between(periodAfter));
  const read = (name?: string) => {
    const design = designOfClass(designs, name);
    const known = name === undefined ? calibration.overall : calibration.classes.get(name);
    const period = known ?? measureJudge(design, NO_CASES, key, policy);
    const standing = name === undefined ? calibrated.standing : statusOf(period, policy, now);
    return toFigures(dated ? measureJudge(design, shown(design.cases), key, policy) : period, period, standing);
  };
  const design = designOfClass(designs, query.class);
  const pairs = shown(design.cases).where((it) => key in it.verdicts && isSettled(it));
  return {
    key,
    property,
    technique,
    version,
    authority,
    suspended: suspended.includes(key),
    ...read(query.class),
    periodFrom: dayOf(periodAfter) || null,
    alarmStands: standingAlarm !== null,
    olderGold: olderThan(judge, pairs).length,
    proxyGold: pairs.count(({ gold }) => !gold.groundTruth),
    leftOut: design.leftOut,
    classes:
      query.class === undefined ? [...designs.classes.keys()].map((name) => ({ class: name, ...read(name) })) : [],
  };
}

export const toRate = ({ estimate, lower, upper }: Interval): Interval => ({ estimate, lower, upper });

/** An e-value can overflow a double, and past this its size says nothing more. */
const LARGEST_E = 1e12;

/** `shown` gives the counts and rates. The status and what supports it always come from the calibration `period`. */
export function toFigures(
  shown: Measure,
  period: Measure,
  { status, explanation, ageDays }: Standing,
): CalibrationFigures {
  return {
    status,
    explanation,
    calibrationAgeDays: ageDays,
    pairs: shown.pairs,
    counts: shown.counts,
    setAside: shown.setAside,
    tpr: toRate(shown.tpr),
    tnr: toRate(shown.tnr),
    abstentionRate: toRate(shown.abstentionRate),
    errorRate: toRate(shown.errorRate),
    undecidedRate: toRate(shown.undecidedRate),
    eValues: byRate((rate) => Math.min(Math.exp(period.logE[rate]), LARGEST_E)),
    labelsNeeded: status === "inconclusive" ? period.labelsNeeded || null : null,
  };
}
