import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatBar, formatRate, plural } from "@/lib/common/format";
import type { Rate } from "@/lib/schemas/common";
import type { Declaration } from "@/lib/schemas/declaration";
import type { DemotionStep, Escape, JudgedCounts } from "@/lib/schemas/motion-evidence";
import type { Policy } from "@/lib/schemas/policy";
import { clopperPearson, cusumPath, NO_DATA, roganGladen } from "@/lib/stats";
import { keyOf } from "../../schemas/evaluator-key";
import type { GoldCase } from "../calibration/calibration-data";
import type { Cases } from "../calibration/cases";
import type { Design } from "../calibration/design";
import { cusumWeights } from "../calibration/drift";
import { CONFIRM_BY } from "../calibration/drift-score";
import { rateOf } from "../calibration/tally";
import { isJudge } from "../evaluators";
import { propertyName } from "../plain-names";
import type { TaskState } from "../task-state";

// When a task loses a position by itself: on evidence, and not on a run of bad luck.

const LEAST_THRESHOLD = 5;
/** A year's labels at 50 a week. */
const LABELS_AT_LEAST_THRESHOLD = 2_600;

/** Every label is another chance of bad luck, so a fixed threshold would demote the teams that label most. */
const thresholdAfter = (labels: number) =>
  LEAST_THRESHOLD + 2 * Math.max(0, Math.log(labels / LABELS_AT_LEAST_THRESHOLD));

/** How many of the latest verdicts of a judge that does not gate are read. */
export const LATEST_VERDICTS = 1_000;

/** True for a fail whose confirming read a demotion still waits for. */
export const awaitsRead = (it: GoldCase, now: Date) => CONFIRM_BY.of(it) > now.getTime();

/**
 * Cases with settled gold as the CUSUM's steps, oldest first, so that a good morning hides no bad afternoon. Cases sent
 * together keep the shuffled order of the drift replay. Each weighs as in its sample, and a group shares one step.
 */
export function demotionSteps(design: Design, cases: Cases, now: Date) {
  const weights = cusumWeights(design, cases);
  const steps = Array.from(cases, (it, at) => ({
    subject: it,
    step: { failed: it.gold.state === "fail", weight: weights[at]!, unconfirmed: awaitsRead(it, now) },
  })).sort((a, b) => a.subject.occurredAt - b.subject.occurredAt);
  return { steps: steps.map(({ step }): DemotionStep => step), caseIds: steps.map(({ subject }) => subject.caseId) };
}

type Stretch = { from: number; to: number };

/**
 * The stretch of labels that shows more than `limit` of the work failing, or null. It is a CUSUM of that share against
 * twice it. Fails that await a second read are left out, unless with them the score reaches twice the threshold.
 */
export function demotionAlarm(steps: DemotionStep[], limit: number): Stretch | null {
  if (limit === 1) return null;
  if (limit === 0) {
    const first = steps.findIndex(({ failed, unconfirmed }) => failed && !unconfirmed);
    return first < 0 ? null : { from: first, to: first + 1 };
  }
  const rates = { p0: 1 - limit, p1: 1 - Math.min(2 * limit, (1 + limit) / 2) };
  const outcomes = steps.map(({ failed }) => !failed);
  function reach(factor: number, weightOf: (step: DemotionStep) => number) {
    const path = cusumPath({ ...rates, outcomes, threshold: Infinity, weights: steps.map(weightOf) });
    const last = path.findIndex((score, at) => score >= LEAST_THRESHOLD && score >= factor * thresholdAfter(at + 1));
    return last < 0 ? null : { from: path.lastIndexOf(0, last) + 1, to: last + 1 };
  }
  return reach(1, (it) => (it.unconfirmed ? 0 : it.weight)) ?? reach(2, (it) => it.weight);
}

/** The share of cases that truly fail. A judge's own share is biased by its mistakes, so it is corrected. */
export function judgedFailRate({ fails, judged, designEffect, correction }: JudgedCounts): Rate {
  const [successes, trials] = [fails / designEffect, judged / designEffect];
  if (!correction) return clopperPearson({ successes, trials });
  const { passRate } = roganGladen({ judgeFails: successes, judged: trials, ...correction });
  return passRate
    ? { estimate: 1 - passRate.estimate!, lower: 1 - passRate.upper, upper: 1 - passRate.lower }
    : NO_DATA;
}

export const isOverLimit = ({ estimate }: Rate, { maxEscapeRate }: Policy) => (estimate ?? 0) > maxEscapeRate + 1e-9;

/** Whoever declares a window of under ten cases asks for no tolerance. */
export const isStrict = ({ demotion: { window } }: Declaration) => window.kind === "cases" && window.size < 10;

/** Whether what was observed demotes. It reads only what a demotion freezes, so an auditor can run it again. */
export function demotes(
  { evaluator: key, observed }: Escape,
  { declaration, policy }: Pick<TaskState, "declaration" | "policy">,
) {
  if (!observed) return false;
  if (observed.kind === "cusum") return demotionAlarm(observed.steps, policy.maxEscapeRate) !== null;
  if (observed.kind === "gold_window") return isStrict(declaration) && isOverLimit(rateOf(observed.tally), policy);
  const evaluator = declaration.evaluators.find((it) => keyOf(it) === key);
  if (evaluator?.authority !== "blocking") return false;
  const rate = judgedFailRate(observed);
  if (observed.kind === "verdict_window")
    return (!isJudge(evaluator) || isStrict(declaration)) && isOverLimit(rate, policy);
  // The interval is an approximation, which on a handful of cases would demote for one fail.
  return observed.judged / observed.designEffect >= policy.minLabels && rate.lower > policy.maxEscapeRate;
}

export function describeEscape({ property, evaluator, failRate, observed }: Escape, policy: Policy) {
  const [rate, limit] = [formatRate(failRate), formatBar(policy.maxEscapeRate)];
  if (observed?.kind === "cusum") {
    const { steps } = observed;
    const fails = steps.filter(({ failed }) => failed).length;
    return `People failed ${fails} of a run of ${plural(steps.length, "allowed case")} on ${propertyName(property)}. That is more than bad luck explains under the limit of ${limit}.`;
  }
  const span = observed?.kind === "latest_verdicts" ? `latest ${plural(observed.judged, "case")}` : "last full window";
  const found = evaluator
    ? `By ${evaluatorName(evaluator)}, ${rate} of the ${span} failed`
    : `People failed ${rate} of the ${span} of allowed cases on ${propertyName(property)}`;
  return `${found}. The limit is ${limit}.`;
}
