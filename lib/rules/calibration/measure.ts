import type { Confusion } from "@/lib/schemas/calibration";
import type { Outcome } from "@/lib/schemas/evidence";
import type { Policy } from "@/lib/schemas/policy";
import type { WeightedRate } from "@/lib/stats";
import type { Design } from "./design";
import { isSettled, type GoldCase } from "./evidence";
import { barOf, byRate, GOLD_CLASS, hitOf, hitTally, RATES, worstHitOf } from "./hits";
import { labelsToSettle } from "./labels-to-settle";
import { evidenceOver, rateOf, Tally } from "./tally";

/** A grader against gold. It is plain data and knows no clock, so a decision can freeze it. */
export type Measure = {
  /** Cases with both a verdict and gold of pass or fail. */
  pairs: number;
  counts: Confusion;
  setAside: { disputed: number; ambiguous: number; cannotJudge: number };
  tpr: WeightedRate;
  tnr: WeightedRate;
  abstentionRate: WeightedRate;
  errorRate: WeightedRate;
  /** Abstentions plus errors, which share one cap. */
  undecidedRate: WeightedRate;
  /** The log of each rate's e-value against its bar, with open disputes settled against the judge. */
  logE: { tpr: number; tnr: number };
  /** The time from which calibration age is counted; null with fewer than `minLabels` pairs. */
  asOf: number | null;
  /** About how many more labels would settle the status; null if no number in reach would. */
  labelsNeeded: number | null;
};

/** `cases` is any part of the design's cases. */
export function measureGrader(design: Design, cases: GoldCase[], judge: string, policy: Policy): Measure {
  const judged = cases.filter(({ verdicts }) => judge in verdicts);
  const pairs = judged.filter(isSettled);
  const shown = byRate((rate) => hitTally(design, judge, rate).addAll(pairs, (it) => hitOf(it, judge, rate)).samples);
  const tested = byRate(
    (rate) =>
      hitTally(design, judge, rate, { disputes: true }).addAll(judged, (it) => worstHitOf(it, judge, rate)).samples,
  );
  const shareOf = (...outcomes: Outcome[]) => {
    const tally = new Tally(design, ({ verdicts }) => ((verdicts[judge] ?? "none") === "none" ? [0, 1] : [0]));
    return rateOf(tally.addAll(pairs, (it) => Number(outcomes.includes(it.verdicts[judge]!.outcome))).samples);
  };
  const count = (state: string) => judged.filter(({ gold }) => gold.state === state).length;
  return {
    pairs: pairs.length,
    counts: confusionOf(pairs, judge),
    setAside: { disputed: count("disputed"), ambiguous: count("ambiguous"), cannotJudge: count("cannot-judge") },
    ...byRate((rate) => rateOf(shown[rate])),
    abstentionRate: shareOf("abstained"),
    errorRate: shareOf("error"),
    undecidedRate: shareOf("abstained", "error"),
    logE: byRate((rate) => evidenceOver(tested[rate], barOf(policy, rate))),
    asOf: calibratedAsOf(pairs, judge, policy.minLabels),
    labelsNeeded: labelsToSettle(shown, tested, judged.length, policy),
  };
}

export function confusionOf(pairs: GoldCase[], judge: string): Confusion {
  const row = () => ({ fail: 0, pass: 0, abstained: 0, error: 0 });
  const counts = { goldFail: row(), goldPass: row() };
  for (const { gold, verdicts } of pairs)
    counts[gold.state === "fail" ? "goldFail" : "goldPass"][verdicts[judge]!.outcome]++;
  return counts;
}

const NEWEST_IN_EACH_CLASS = 10;

/** So that a few fresh labels cannot renew a calibration, it dates from well back in the pairs, and in both classes. */
function calibratedAsOf(pairs: GoldCase[], judge: string, minLabels: number): number | null {
  if (pairs.length < minLabels) return null;
  const nthNewest = (cases: GoldCase[], n: number) => {
    const times = Float64Array.from(cases, ({ gold, verdicts }) =>
      Math.min(gold.labelledAt, verdicts[judge]!.at),
    ).sort();
    return times[Math.max(0, times.length - n)] ?? Infinity;
  };
  const inClass = RATES.map((rate) => pairs.filter(({ gold }) => gold.state === GOLD_CLASS[rate]));
  return Math.min(nthNewest(pairs, minLabels), ...inClass.map((cases) => nthNewest(cases, NEWEST_IN_EACH_CLASS)));
}
