import { calibrate, designsOf, allGold, type Designs } from "@/lib/rules/calibration/calibrate";
import { Cases } from "@/lib/rules/calibration/cases";
import type { Design } from "@/lib/rules/calibration/design";
import type { GoldCase, GoldKind } from "@/lib/rules/calibration/evidence";
import { isBlockingGrader } from "@/lib/rules/evaluators";
import type { GraderFacts } from "@/lib/schemas/motion-evidence";
import { isFreshFor } from "../calibration/get-calibration";
import { loadEvidence } from "../calibration/load-evidence";
import { sumVerdicts } from "../dashboards/sum-verdicts";
import type { TaskEvaluator } from "../tasks/find-task";
import type { Reading } from "./gathered";

export const isGroundTruth = ({ gold }: GoldKind) => gold.groundTruth;

type Choice = {
  /** Choose the gold as for this grader's succession: fresh if the policy asks, with missing verdicts as errors. */
  candidate?: TaskEvaluator;
  /** Measure on these cases alone. */
  only?: (it: GoldCase) => boolean;
};

/** A grader as a decision sees it, on ground-truth gold, by the same code as the dashboards. */
export async function measureForDecision(
  { db, task }: Reading,
  grader: TaskEvaluator,
  { candidate, only }: Choice = {},
) {
  const { policy } = task.state;
  const { key, property } = grader;
  const evidence = await loadEvidence(db, task, property);
  const fresh = candidate && policy.freshGold ? (it: GoldCase) => isFreshFor(candidate, it) : undefined;
  const chosen = designsOf(evidence, { accept: isGroundTruth, fresh });
  const isUnjudged = (it: GoldKind) => !(key in it.verdicts);
  const judged = (it: GoldCase): GoldCase => ({
    ...it,
    verdicts: { [key]: { outcome: "error", at: it.occurredAt, score: null }, ...it.verdicts },
  });
  const allJudged = (cases: Cases) => (cases.count(isUnjudged) ? Cases.of(cases.map(judged)) : cases);
  const designs = withCases(chosen, (cases) => (candidate ? allJudged(cases) : only ? cases.filter(only) : cases));
  const { overall, classes, cases, drift } = calibrate(evidence, key, policy, designs);

  const all = allGold(evidence).overall.cases;
  const [sums] = await sumVerdicts(db, [grader.id], {});
  const { pass = 0, fail = 0, abstained = 0, error = 0, costUsd = 0, costed = 0 } = sums ?? {};
  const inPeriod = (design: Design) => design.cases.between(drift.periodAfter);
  const facts: GraderFacts = {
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

export async function measureBlockingGraders(reading: Reading, choice?: Choice) {
  const measured = [];
  for (const grader of reading.task.evaluators.filter(isBlockingGrader)) {
    measured.push(await measureForDecision(reading, grader, choice));
  }
  return measured;
}
