import type { PairedResult, WorkerComparison } from "@/lib/schemas/workers";
import { largest, pairedDifference, sum, type Interval, type Observed } from "@/lib/stats";
import type { GoldCase } from "../calibration/calibration-data";
import type { Design } from "../calibration/design";
import { MAX_LABELS } from "../calibration/labels-to-settle";
import { observe } from "./worker-rate";

/** One worker's answers to one input, as far as a labelled sample covers them. */
export type Answers = {
  /** For each, how many cases a label of its stratum stands for. */
  weights: number[];
  /** Those with counted gold of pass or fail. */
  labels: GoldCase[];
};

/** An input on which samples cover an answer of each worker. */
export type SampledInput = Record<"a" | "b", Answers>;

export type PairedFigures = Pick<WorkerComparison, "result" | "difference" | "pairs" | "labelsNeeded"> &
  Record<"a" | "b", { passRate: Interval; labelled: number }>;

/** How a did against b on an input; undefined unless both have a label. */
export function resultOn({ a, b }: SampledInput): PairedResult | undefined {
  if (!a.labels.length || !b.labels.length) return undefined;
  const passShare = ({ labels }: Answers) => labels.filter(({ gold }) => gold.state === "pass").length / labels.length;
  const gap = passShare(a) - passShare(b);
  return gap > 0 ? "better" : gap < 0 ? "worse" : "same";
}

/**
 * Two workers on the inputs that both answered. Each input counts once for each, however often it was answered, so
 * neither gains from easier work. A sample draws answers one by one, so every label is used, and not only those of
 * inputs where it happened to draw both. Those narrow the interval, since an input that is hard for one tends to be
 * hard for the other.
 */
export function compareWorkers(design: Design, inputs: SampledInput[], margin: number): PairedFigures {
  const observed = (side: "a" | "b"): Observed => ({
    observations: inputs.flatMap((input) => {
      const { labels, weights } = input[side];
      // One input that all the cases share, such as a fixed prompt, groups nothing.
      const shared = inputs.length > 1 ? (input.a.labels[0] ?? input.b.labels[0]) : undefined;
      return labels.map((it) => ({ ...observe(design, it, 1 / weights.length), group: (shared ?? it).group }));
    }),
    unseenWeight: Math.max(
      0,
      largest(inputs, ({ [side]: { weights } }) => largest(weights, (weight) => weight) / weights.length),
    ),
  });
  const { a, b, difference } = pairedDifference(observed("a"), observed("b"));
  const labelled = (side: "a" | "b", own = inputs) => sum(own, (input) => input[side].labels.length);
  const having = (result: PairedResult) => {
    const own = inputs.filter((input) => resultOn(input) === result);
    return { inputs: own.length, cases: labelled("a", own) };
  };
  const result = decide(difference, margin);
  return {
    result,
    a: { passRate: a, labelled: labelled("a") },
    b: { passRate: b, labelled: labelled("b") },
    difference,
    pairs: { better: having("better"), worse: having("worse"), same: having("same") },
    labelsNeeded: result === "unknown" ? labelsToTell(difference, margin, labelled("a") + labelled("b")) : null,
  };
}

function decide({ lower, upper }: Interval, margin: number): WorkerComparison["result"] {
  if (lower > 0) return "better";
  if (upper < 0) return "worse";
  return lower > -margin && upper < margin ? "alike" : "unknown";
}

/** The difference worth looking for: the one that is seen so far, or the margin if that is larger. */
export const soughtDifference = ({ estimate }: Interval, margin: number) => Math.max(Math.abs(estimate ?? 0), margin);

/** Labels that only just exclude 0 would do so half the time. Twice as many do so four times in five. */
const FOR_POWER = 2;

function labelsToTell(difference: Interval, margin: number, labels: number) {
  if (difference.estimate === null) return null;
  const reach = (difference.upper - difference.lower) / 2;
  const more = labels * Math.max(0.5, FOR_POWER * (reach / soughtDifference(difference, margin)) ** 2 - 1);
  return more > MAX_LABELS ? null : Number(Math.ceil(more).toPrecision(2));
}
