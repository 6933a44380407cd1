import { calibrate, designsOf, allGold, type Designs } from "@/lib/rules/calibration/calibrate";
import type { Design } from "@/lib/rules/calibration/design";
import type { GoldCase } from "@/lib/rules/calibration/evidence";
import { isBlockingGrader } from "@/lib/rules/evaluators";
import type { GraderFacts } from "@/lib/schemas/motion-evidence";
import { isFreshFor } from "../calibration/get-calibration";
import { loadEvidence } from "../calibration/load-evidence";
import { sumVerdicts } from "../dashboards/sum-verdicts";
import type { TaskEvaluator } from "../tasks/find-task";
import type { Reading } from "./gathered";

export const isGroundTruth = ({ gold }: GoldCase) => gold.groundTruth;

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
  const judged = (it: GoldCase): GoldCase =>
    key in it.verdicts
      ? it
      : { ...it, verdicts: { ...it.verdicts, [key]: { outcome: "error", at: it.occurredAt, score: null } } };
  const designs = withCases(chosen, (cases) => (candidate ? cases.map(judged) : only ? cases.filter(only) : cases));
  const { overall, classes, cases, drift } = calibrate(evidence, key, policy, designs);

  const all = allGold(evidence).overall.cases;
  const [sums] = await sumVerdicts(db, [grader.id], {});
  const { pass = 0, fail = 0, abstained = 0, error = 0, costUsd = 0, costed = 0 } = sums ?? {};
  const inPeriod = (it: GoldCase) => it.order > drift.periodAfter;
  const facts: GraderFacts = {
    key,
    property,
    alarmStands: drift.standingAlarm !== null,
    overall,
    classes: [...classes].map(([name, measure]) => ({ class: name, measure })),
    uncounted: {
      proxy: all.filter((it) => !isGroundTruth(it)).length,
      older: fresh ? all.filter((it) => !fresh(it)).length : 0,
      missingVerdicts: candidate
        ? chosen.overall.cases.filter((it) => inPeriod(it) && !(key in it.verdicts)).length
        : 0,
      samples: chosen.overall.leftOut.length,
    },
    traffic: { pass, fail, abstained, error, costUsd: costed ? costUsd / costed : null },
  };
  const ofClasses = [...designs.classes.values()].flatMap((design) => design.cases.filter(inPeriod));
  return { facts, design: designs.overall, cases, cited: { property, cases: [...cases, ...ofClasses] } };
}

function withCases({ overall, classes }: Designs, change: (cases: GoldCase[]) => GoldCase[]): Designs {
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
