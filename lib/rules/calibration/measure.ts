import { Lowest } from "@/lib/common/collections";
import type { Confusion } from "@/lib/schemas/calibration";
import type { Outcome } from "@/lib/schemas/ingest";
import type { Policy } from "@/lib/schemas/policy";
import type { WeightedRate } from "@/lib/stats";
import { isSettled } from "./calibration-data";
import type { Cases } from "./cases";
import { pairedAt } from "./columns";
import type { Design } from "./design";
import { barOf, byRate, GOLD_CLASS, hitOf, hitTally, worstHitOf, type RateName } from "./hits";
import { labelsToSettle } from "./labels-to-settle";
import { evidenceOver, rateOf, Tally, type Tallied } from "./tally";

/** A judge against gold. It is plain data and knows no clock, so a decision can freeze it. */
export type Measure = {
  /** Cases with both a verdict and gold of pass or fail. */
  pairs: number;
  /** Set while there are too few fresh pairs: how many there are. The figures are then on all labels. */
  freshPairs?: number;
  counts: Confusion;
  setAside: { disputed: number; ambiguous: number; cannotJudge: number };
  tpr: WeightedRate;
  tnr: WeightedRate;
  abstentionRate: WeightedRate;
  errorRate: WeightedRate;
  /** Abstentions plus errors, which share one cap. */
  undecidedRate: WeightedRate;
  /** The same within each gold class, where the cap holds too. Version 1 of the rules did not measure it. */
  undecidedIn?: Record<RateName, WeightedRate>;
  /** The log of each rate's e-value against its bar, with open disputes settled against the judge. */
  logE: { tpr: number; tnr: number };
  /** The time from which calibration age is counted; null with fewer than `minLabels` pairs. */
  asOf: number | null;
  /** How many more labels would settle the status if they came out like these; null if none in reach would. */
  labelsNeeded: number | null;
  /** Missing only from evidence that was frozen under version 1 of the rules. */
  tallies?: Tallies;
};

/** The counts by stratum behind a judge's figures. In `tested`, open disputes count against the judge. */
export type Tallies = Record<"shown" | "tested" | "undecidedIn", Record<RateName, Tallied>> &
  Record<"abstained" | "error" | "undecided", Tallied>;

/** Every rate and e-value follows from the tallies alone, so verifying a decision can compute them again. */
export const figuresOf = ({ shown, tested, abstained, error, undecided, undecidedIn }: Tallies, policy: Policy) => ({
  ...byRate((rate) => rateOf(shown[rate])),
  abstentionRate: rateOf(abstained),
  errorRate: rateOf(error),
  undecidedRate: rateOf(undecided),
  undecidedIn: byRate((rate) => rateOf(undecidedIn[rate])),
  logE: byRate((rate) => evidenceOver(tested[rate], barOf(policy, rate))),
});

/** `cases` is any part of the design's cases. */
export function measureJudge(design: Design, cases: Cases, judge: string, policy: Policy): Measure {
  const judged = cases.forJudge(judge).where(({ verdicts }) => judge in verdicts);
  const pairs = judged.where(isSettled);
  const shown = byRate((rate) => hitTally(design, judge, rate).addAll(pairs, (it) => hitOf(it, judge, rate)).samples);
  const tested = byRate(
    (rate) =>
      hitTally(design, judge, rate, { disputes: true }).addAll(judged, (it) => worstHitOf(it, judge, rate)).samples,
  );
  const tallyOf = (own: Cases, ...outcomes: Outcome[]) => {
    const tally = new Tally(design, ({ verdicts }) => ((verdicts[judge] ?? "none") === "none" ? [0, 1] : [0]));
    return tally.addAll(own, (it) => Number(outcomes.includes(it.verdicts[judge]!.outcome))).samples;
  };
  const tallies = {
    shown,
    tested,
    abstained: tallyOf(pairs, "abstained"),
    error: tallyOf(pairs, "error"),
    undecided: tallyOf(pairs, "abstained", "error"),
    undecidedIn: byRate((rate) =>
      tallyOf(
        pairs.where(({ gold }) => gold.state === GOLD_CLASS[rate]),
        "abstained",
        "error",
      ),
    ),
  };
  const count = (state: string) => judged.count(({ gold }) => gold.state === state);
  return {
    pairs: pairs.length,
    counts: confusionOf(pairs, judge),
    setAside: { disputed: count("disputed"), ambiguous: count("ambiguous"), cannotJudge: count("cannot-judge") },
    ...figuresOf(tallies, policy),
    asOf: calibratedAsOf(pairs, judge, policy.minLabels),
    labelsNeeded: labelsToSettle(shown, tested, judged.length, policy),
    tallies,
  };
}

export function confusionOf(pairs: Cases, judge: string): Confusion {
  const row = () => ({ fail: 0, pass: 0, abstained: 0, error: 0 });
  const counts = { goldFail: row(), goldPass: row() };
  for (const { kind, count } of pairs.kindCounts()) {
    const { gold, verdicts } = kind;
    counts[gold.state === "fail" ? "goldFail" : "goldPass"][verdicts[judge]!.outcome] += count;
  }
  return counts;
}

const NEWEST_IN_EACH_CLASS = 10;

/**
 * The time that a calibration dates from. It is that of the `minLabels`-th newest pair, or of the tenth newest in a
 * gold class if that is older, so that a few fresh labels cannot renew it.
 */
function calibratedAsOf(pairs: Cases, judge: string, minLabels: number): number | null {
  if (pairs.length < minLabels) return null;
  const inClass = [...pairs.groupByKind(({ gold }) => gold.state).values()].map((own) =>
    newest(own.values(pairedAt(judge)), Math.max(minLabels, NEWEST_IN_EACH_CLASS)),
  );
  const nthNewest = (times: number[], n: number) => newest(new Float64Array(times), n).at(-1) ?? Infinity;
  return Math.min(nthNewest(inClass.flat(), minLabels), ...inClass.map((own) => nthNewest(own, NEWEST_IN_EACH_CLASS)));
}

/** The `n` latest times, latest first. It scans from the end, where they mostly are, so that few others enter the list. */
function newest(times: Float64Array, n: number): number[] {
  const latest = new Lowest(n, (time: number) => -time);
  for (let at = times.length - 1; at >= 0; at--) latest.offer(times[at]!);
  return latest.items;
}
