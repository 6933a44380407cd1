import { finishGivingWay } from "@/lib/common/give-way";
import { allGold, designOfClass } from "@/lib/rules/calibration/calibrate";
import { dayOf, isSettled, isWorking, type GoldKind } from "@/lib/rules/calibration/calibration-data";
import type { Cases } from "@/lib/rules/calibration/cases";
import { newestRates, openRange } from "@/lib/rules/calibration/closer-look";
import { occurring } from "@/lib/rules/calibration/columns";
import { freshFor } from "@/lib/rules/calibration/freshness";
import { byRate } from "@/lib/rules/calibration/hits";
import { labelsRange } from "@/lib/rules/calibration/labels-range";
import { measureJudge, type Measure } from "@/lib/rules/calibration/measure";
import { statusOf, type Standing } from "@/lib/rules/calibration/status";
import { designEffectIn } from "@/lib/rules/calibration/tally";
import type {
  CalibrationQuery,
  CalibrationReport,
  JudgeCalibration,
  CalibrationFigures,
} from "@/lib/schemas/calibration";
import type { Policy } from "@/lib/schemas/policy";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { NO_DATA, type Interval } from "@/lib/stats";
import { judgesBuiltHere } from "./attest";
import { calibrateJudges, type CalibratedJudge } from "./calibrate-judges";

export const getCalibration = taskOperation(
  "read",
  async (context, query: CalibrationQuery): Promise<CalibrationReport> => {
    const { db, task, now } = context;
    const judges = await finishGivingWay(describeJudges(context, await calibrateJudges(db, task, now), query));
    const builtHere = judges.some(({ olderGold }) => olderGold > 0) ? await judgesBuiltHere(db, task) : [];
    const evaluators = judges.map((it) => ({
      ...it,
      canAttest: task.state.policy.freshGold && it.olderGold > 0 && !builtHere.includes(it.key),
    }));
    return { positive: "fail", bars: barsOf(task), evaluators };
  },
);

export function barsOf({ state }: Task): CalibrationReport["bars"] {
  const { minTpr, minTnr, maxAbstentionRate, maxCalibrationAgeDays, minLabels } = state.policy;
  return { minTpr, minTnr, maxAbstentionRate, maxCalibrationAgeDays, minLabels };
}

function* describeJudges(context: TaskContext, judges: CalibratedJudge[], query: CalibrationQuery) {
  const described = [];
  for (const judge of judges) {
    described.push(describeJudge(context, judge, query));
    yield;
  }
  return described;
}

function describeJudge(
  { task, now }: TaskContext,
  { judge, calibrationData, calibration, canDraw }: CalibratedJudge,
  query: CalibrationQuery,
): Omit<JudgeCalibration, "canAttest"> {
  const { key, property, technique, version, authority } = judge;
  const { policy, suspended } = task.state;
  const { designs, drift } = calibration;
  const dated = Boolean(query.from ?? query.to);
  const shown = (cases: Cases) => (dated ? occurring(cases.where(isWorking), query) : cases.between(drift.periodAfter));
  const periodOf = (name?: string) => (name === undefined ? calibration.overall : calibration.measureClass(name));
  const isPair = (it: GoldKind) => key in it.verdicts && isSettled(it);
  const read = (name?: string) => {
    const [design, period] = [designOfClass(designs, name), periodOf(name)];
    const alarmStands = name === undefined && drift.standingAlarm !== null;
    const standing = statusOf(period, policy, now, alarmStands, { forecast: name === query.class, canDraw });
    const own = shown(design.cases.forJudge(key));
    return {
      ...toFigures(dated ? measureJudge(design, own, key, policy) : period, period, standing, policy),
      sealed: own.count((it) => isPair(it) && !isWorking(it)),
    };
  };
  const readOtherClasses = () => {
    const classes = designs.classes.size - calibration.classes.size;
    if (!classes) return null;
    const own = shown(designs.overall.cases).where((it) => it.class !== null && !calibration.classes.has(it.class));
    const { pairs, counts, tpr, tnr, abstentionRate } = measureJudge(designs.overall, own, key, policy);
    return { classes, pairs, counts, tpr: toRate(tpr), tnr: toRate(tnr), abstentionRate: toRate(abstentionRate) };
  };
  const figures = read(query.class);
  const design = designOfClass(designs, query.class);
  const cases = shown(design.cases.forJudge(key));
  const pairs = cases.where(isPair);
  const olderGold = shown(designOfClass(allGold(calibrationData), query.class).cases.forJudge(key))
    .whereValue(freshFor(calibrationData, judge), (fresh) => !fresh)
    .count(isPair);
  return {
    key,
    property,
    technique,
    version,
    authority,
    suspended: suspended.includes(key),
    ...figures,
    periodFrom: dayOf(drift.periodAfter) || null,
    alarmStands: drift.standingAlarm !== null,
    alarmWaits: drift.waitsUntil !== null,
    olderGold,
    possiblyTuned: policy.freshGold && figures.basis === "all" && olderGold > 0,
    groups: pairs.countGroups(),
    newest: newestRates(design, cases, key),
    openRange: openRange(design, cases, key),
    labelsRange: figures.status === "inconclusive" ? labelsRange(periodOf(query.class), policy) : null,
    canDraw,
    proxyGold: pairs.count(({ gold }) => !gold.groundTruth),
    leftOut: design.leftOut,
    classes:
      query.class === undefined ? [...calibration.classes.keys()].map((name) => ({ class: name, ...read(name) })) : [],
    otherClasses: query.class === undefined ? readOtherClasses() : null,
  };
}

export const toRate = ({ estimate, lower, upper }: Interval): Interval => ({ estimate, lower, upper });

/** An e-value can overflow a double, and past this its size says nothing more. */
const LARGEST_E = 1e12;

/** `shown` gives the counts and rates. The status and what supports it always come from the calibration `period`. */
function toFigures(
  shown: Measure,
  period: Measure,
  { status, explanation, ageDays }: Standing,
  { freshGold, minLabels }: Policy,
): Omit<CalibrationFigures, "sealed"> {
  return {
    status,
    explanation,
    calibrationAgeDays: ageDays,
    basis: freshGold && (period.freshPairs ?? period.pairs) >= minLabels ? "fresh" : "all",
    designEffect: byRate((rate) => designEffectIn(shown.tallies?.shown[rate] ?? [])),
    pairs: shown.pairs,
    counts: shown.counts,
    setAside: shown.setAside,
    tpr: toRate(shown.tpr),
    tnr: toRate(shown.tnr),
    abstentionRate: toRate(shown.abstentionRate),
    errorRate: toRate(shown.errorRate),
    undecidedRate: toRate(shown.undecidedRate),
    undecidedIn: {
      goldFail: toRate(shown.undecidedIn?.tpr ?? NO_DATA),
      goldPass: toRate(shown.undecidedIn?.tnr ?? NO_DATA),
    },
    eValues: byRate((rate) => Math.min(Math.exp(period.logE[rate]), LARGEST_E)),
    labelsNeeded: status === "inconclusive" ? period.labelsNeeded || null : null,
  };
}
