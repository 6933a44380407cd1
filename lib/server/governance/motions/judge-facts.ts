import { finishGivingWay } from "@/lib/common/give-way";
import { LIMITS } from "@/lib/common/limits";
import { allGold, calibrating } from "@/lib/rules/calibration/calibrate";
import type { GoldCase, GoldKind } from "@/lib/rules/calibration/calibration-data";
import { Cases } from "@/lib/rules/calibration/cases";
import type { Design } from "@/lib/rules/calibration/design";
import { freshFor, notBuiltFrom } from "@/lib/rules/calibration/freshness";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import type { Slice } from "@/lib/schemas/dashboard";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import type { TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { hasUndrawnCases } from "@/lib/server/evidence/calibration/calibrate-judges";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { meanCost } from "@/lib/server/work/training/saving";
import type { TaskReader } from "./gathered";

export const isGroundTruth = ({ gold }: GoldKind) => gold.groundTruth;

type Choice = {
  /** Choose the gold as for this judge's handoff: the labels that are fresh for it, with missing verdicts as errors. */
  candidate?: TaskEvaluator;
  /** Measure on these cases alone. */
  only?: (it: GoldCase) => boolean;
  /** Count its verdicts on this part of the traffic alone. */
  traffic?: Slice;
};

/** A judge as a decision sees it, on ground-truth gold, by the same code as the dashboards. */
export async function measureForDecision(
  { db, task, now }: TaskReader,
  judge: TaskEvaluator,
  { candidate, only, traffic = {} }: Choice = {},
) {
  const { policy } = task.state;
  const { key, property } = judge;
  const data = await loadCalibrationData(db, task, property);
  const isUnjudged = (it: GoldKind) => !(key in it.verdicts);
  const missing = new Set<number>();
  const judged = (it: GoldCase): GoldCase => {
    if (!isUnjudged(it)) return it;
    missing.add(it.caseId);
    return { ...it, verdicts: { [key]: { outcome: "error", at: it.occurredAt, score: null }, ...it.verdicts } };
  };
  // On a rival's cases, those that this judge was built from would otherwise count as its errors.
  const unused = notBuiltFrom(data, judge);
  const measurable = (cases: Cases) => (unused ? cases.whereValue(unused, Boolean) : cases);
  const reshape = (given: Cases, fresh: boolean) => {
    const cases = measurable(given);
    if (candidate) return fresh && cases.count(isUnjudged) ? Cases.of(cases.map(judged)) : cases;
    return only ? cases.filter(only) : cases;
  };
  const choice = { accept: isGroundTruth, freshAs: candidate, reshape, mostClasses: LIMITS.classesPerTask };
  const { overall, classes, drift, designs, fresh } = await finishGivingWay(
    calibrating(data, judge, policy, now, choice),
  );

  const all = allGold(data).overall.cases;
  const [sums] = await sumVerdicts(db, [judge.id], traffic);
  const { pass = 0, fail = 0, abstained = 0, error = 0 } = sums ?? {};
  const inPeriod = (design: Design) => design.cases.between(drift.periodAfter);
  const cases = inPeriod(fresh.overall);
  const facts: JudgeFacts = {
    key,
    property,
    alarmStands: drift.standingAlarm !== null,
    canDraw: await hasUndrawnCases(db, task, data),
    overall,
    classes: [...classes].map(([name, measure]) => ({ class: name, measure })),
    uncounted: {
      proxy: all.count((it) => !isGroundTruth(it)),
      older: policy.freshGold ? all.whereValue(freshFor(data, candidate ?? judge), (isFresh) => !isFresh).length : 0,
      missingVerdicts: missing.size && cases.filter(({ caseId }) => missing.has(caseId)).length,
      samples: fresh.overall.leftOut.length,
    },
    traffic: { pass, fail, abstained, error, costUsd: await meanCost(db, task, key) },
  };
  // Filling in verdicts makes new tables, so the cases are found again by their ids.
  const counted = [designs.overall, ...fresh.classes.values()].flatMap((it) =>
    inPeriod(it).map(({ caseId }) => caseId),
  );
  const ids = new Set(counted);
  const cited = Cases.of(data.drawn).filter(({ caseId }) => ids.delete(caseId)) as Cases;
  return { facts, design: fresh.overall, cases, measurable, cited: { property, cases: cited } };
}

export async function measureBlockingJudges(reader: TaskReader, choice?: Choice) {
  const measured = [];
  for (const judge of reader.task.evaluators.filter(isBlockingJudge)) {
    measured.push(await measureForDecision(reader, judge, choice));
  }
  return measured;
}
