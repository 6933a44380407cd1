import { formatCount, formatPercent, plural } from "@/lib/common/format";
import type { WorkerComparison } from "@/lib/schemas/workers";
import { workerName } from "../governance/wording";
import { soughtDifference } from "./compare-workers";

type Figures = Omit<WorkerComparison, "answer" | "nextStep" | "property">;
type Described = Pick<WorkerComparison, "answer" | "nextStep">;

/** Whether each has a counted label on a shared input, even one where no sample covers the other's answer. */
type IsLabelled = Record<"a" | "b", boolean>;

const nameOf = ({ worker }: Figures["b"]) => worker ?? workerName(null);

/** An end of the interval that is near 0 keeps its decimal, since it decides. */
function points(share: number) {
  const size = Math.abs(share) * 100;
  return size < 0.1 && size > 0 ? size.toPrecision(1) : String(Number(size.toFixed(size < 10 ? 1 : 0)));
}

/** Answers "is a better than b?", or says why that cannot be told yet and what would settle it. */
export function describeComparison(figures: Figures, margin: number, isLabelled: IsLabelled): Described {
  const { result, a, b, difference } = figures;
  const { estimate, lower, upper } = difference;
  if (estimate === null) return whyNoEstimate(figures, isLabelled);
  const rates = `On the same inputs it passes ${formatPercent(a.passRate.estimate)} against ${formatPercent(b.passRate.estimate)}`;
  if (result === "better" || result === "worse") {
    const [least, most] = result === "better" ? [lower, upper] : [upper, lower];
    const gap = `${points(estimate)} points ${result === "better" ? "more" : "fewer"} (${points(least)} to ${points(most)})`;
    return { answer: `${a.worker} is ${result} than ${nameOf(b)}. ${rates}: ${gap}.`, nextStep: null };
  }
  const range = `from ${points(lower)} points worse to ${points(upper)} better`;
  if (result === "alike") {
    return { answer: `${a.worker} is about as good as ${nameOf(b)}. ${rates}: ${range}.`, nextStep: null };
  }
  return {
    answer: `It cannot be told yet whether ${a.worker} is better than ${nameOf(b)}. ${rates}, but it could be anywhere ${range}.`,
    nextStep: describeLabelsNeeded(figures, margin),
  };
}

function whyNoEstimate({ a, b, sharedInputs, unlabelled }: Figures, isLabelled: IsLabelled): Described {
  const cannot = `It cannot be told yet whether ${a.worker} is better than ${nameOf(b)}.`;
  if (!sharedInputs) {
    return {
      answer: `${cannot} They share no input, so a gap between their rates could come from easier work.`,
      nextStep: `Run ${a.worker} on a few hundred inputs that ${nameOf(b)} answered, send those cases, and label a sample of them.`,
    };
  }
  const [hasA, hasB] = a.labelled || b.labelled ? [a.labelled > 0, b.labelled > 0] : [isLabelled.a, isLabelled.b];
  const lacking = hasA === hasB ? null : hasA ? nameOf(b) : a.worker;
  return {
    answer: `${cannot} They share ${plural(sharedInputs, "input")}, but no label counts on those${lacking ? ` for ${lacking}` : " yet"}.`,
    nextStep: unlabelled
      ? "Draw a random sample that covers both workers' answers, and label it."
      : "Their labels were hand-picked, are held out or are not settled. Draw a random sample, or run both on more inputs.",
  };
}

function describeLabelsNeeded({ labelsNeeded, unlabelled, difference }: Figures, margin: number) {
  if (labelsNeeded === null) return "They are so close that more labels are unlikely to tell them apart.";
  const needed = `About ${plural(labelsNeeded, "more label")} on shared inputs should show a difference of ${points(soughtDifference(difference, margin))} points, if there is one.`;
  if (labelsNeeded <= unlabelled) return needed;
  const left = unlabelled
    ? `Only ${formatCount(unlabelled)} of those answers can still be labelled`
    : "Every such answer has a label";
  return `${needed} ${left}, so run both on more inputs.`;
}
