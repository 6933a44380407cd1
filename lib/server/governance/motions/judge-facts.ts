import { calibrate, designsOf, allGold, type Designs } from "@/lib/rules/calibration/calibrate";
import type { GoldCase, GoldKind } from "@/lib/rules/calibration/calibration-data";
import { Cases } from "@/lib/rules/calibration/cases";
import type { Design } from "@/lib/rules/calibration/design";
import { isBlockingJudge } from "@/lib/rules/evaluators";
import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import type { TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { isFreshFor } from "@/lib/server/evidence/calibration/get-calibration";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import type { TaskReader } from "./gathered";

export const isGroundTruth = ({ gold }: GoldKind) => gold.groundTruth;

type Choice = {
  /** Choose the gold as for this judge's succession: fresh if the policy asks, with missing verdicts as errors. */
  candidate?: TaskEvaluator;
  /** Measure on these cases alone. */
  only?: (it: GoldCase) => boolean;
};

/** A judge as a decision sees it, on ground-truth gold, by the same code as the dashboards. */
export async function measureForDecision(
  { db, task }: TaskReader,
  judge: TaskEvaluator,
  { candidate, only }: Choice = {},
) {
  const { policy } = task.state;
  const { key, property } = judge;
  const data = await loadCalibrationData(db, task, property);
  const fresh = candidate && policy.freshGold ? (it: GoldCase) => isFreshFor(candidate, it) : undefined;
  const chosen = designsOf(data, { accept: isGroundTruth, fresh });
  const isUnjudged = (it: GoldKind) => !(key in it.verdicts);
  const judged = (it: GoldCase): GoldCase => ({
    ...it,
    verdicts: { [key]: { outcome: "error", at: it.occurredAt, score: null }, ...it.verdicts },
  });
  const allJudged = (cases: Cases) => (cases.count(isUnjudged) ? Cases.of(cases.map(judged)) : cases);
  const designs = withCases(chosen, (cases) => (candidate ? allJudged(cases) : only ? cases.filter(only) : cases));
  const { overall, classes, cases, drift } = calibrate(data, key, policy, designs);

  const all = allGold(data).overall.cases;
  const [sums] = await sumVerdicts(db, [judge.id], {});
  const { pass = 0, fail = 0, abstained = 0, error = 0, costUsd = 0, costed = 0 } = sums ?? {};
  const inPeriod = (design: Design) => design.cases.between(drift.periodAfter);
  const facts: JudgeFacts = {
    key,
    property,
    alarmStands: drift.standingAlarm !== null,
    overall,
    classes: [...classes].map(([name, measure]) => ({ class: name, measure })),
    uncounted: {
      proxy: all.count((it) => !isGroundTruth(it)),
      older: fresh ? all.filter((it) => !fresh(it)).length : 0,
      missingVerdicts: candidate ? inPeriod(chosen.overall).count(isUnjudged) : 0,
      samples: chosen.overall.leftOut.length,
    },
    traffic: { pass, fail, abstained, error, costUsd: costed ? costUsd / costed : null },
  };
  const counted = [chosen.overall, ...chosen.classes.values()].map(inPeriod);
  const cited = only && !candidate ? Cases.union(counted).filter(only) : Cases.union(counted);
  return { facts, design: designs.overall, cases, cited: { property, cases: cited } };
}

function withCases({ overall, classes }: Designs, change: (cases: Cases) => Cases): Designs {
  const changed = (design: Design) => ({ ...design, cases: change(design.cases) });
  return { overall: changed(overall), classes: new Map([...classes].map(([name, design]) => [name, changed(design)])) };
}

export async function measureBlockingJudges(reader: TaskReader, choice?: Choice) {
  const measured = [];
  for (const judge of reader.task.evaluators.filter(isBlockingJudge)) {
    measured.push(await measureForDecision(reader, judge, choice));
  }
  return measured;
}
