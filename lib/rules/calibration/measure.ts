import type { Confusion } from "@/lib/schemas/calibration";
import type { Outcome } from "@/lib/schemas/evidence";
import type { Policy } from "@/lib/schemas/policy";
import type { WeightedRate } from "@/lib/stats";
import { countAlike, groupAlike, type Alike } from "./alike";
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
  const judged = groupAlike(design, cases, [judge]);
  const pairs = judged.filter(([it]) => isSettled(it));
  const shown = byRate((rate) => hitTally(design, judge, rate).addAlike(pairs, (it) => hitOf(it, judge, rate)).samples);
  const tested = byRate(
    (rate) =>
      hitTally(design, judge, rate, { disputes: true }).addAlike(judged, (it) => worstHitOf(it, judge, rate)).samples,
  );
  const shareOf = (...outcomes: Outcome[]) => {
    const tally = new Tally(design, ({ verdicts }) => ((verdicts[judge] ?? "none") === "none" ? [0, 1] : [0]));
    return rateOf(tally.addAlike(pairs, (it) => Number(outcomes.includes(it.verdicts[judge]!.outcome))).samples);
  };
  const count = (state: string) => countAlike(judged, ({ gold }) => gold.state === state);
  return {
    pairs: countAlike(pairs),
    counts: confusionOf(pairs, judge),
    setAside: { disputed: count("disputed"), ambiguous: count("ambiguous"), cannotJudge: count("cannot-judge") },
    ...byRate((rate) => rateOf(shown[rate])),
    abstentionRate: shareOf("abstained"),
    errorRate: shareOf("error"),
    undecidedRate: shareOf("abstained", "error"),
    logE: byRate((rate) => evidenceOver(tested[rate], barOf(policy, rate))),
    asOf: calibratedAsOf(pairs, judge, policy.minLabels),
    labelsNeeded: labelsToSettle(shown, tested, countAlike(judged), policy),
  };
}

function confusionOf(pairs: Alike[], judge: string): Confusion {
  const row = () => ({ fail: 0, pass: 0, abstained: 0, error: 0 });
  const counts = { goldFail: row(), goldPass: row() };
  for (const group of pairs) {
    const [{ gold, verdicts }] = group;
    counts[gold.state === "fail" ? "goldFail" : "goldPass"][verdicts[judge]!.outcome] += group.length;
  }
  return counts;
}

const NEWEST_IN_EACH_CLASS = 10;

/** So that a few fresh labels cannot renew a calibration, it dates from well back in the pairs, and in both classes. */
function calibratedAsOf(pairs: Alike[], judge: string, minLabels: number): number | null {
  if (countAlike(pairs) < minLabels) return null;
  const times = byRate((): number[] => []);
  for (const group of pairs) {
    const own = times[group[0].gold.state === GOLD_CLASS.tpr ? "tpr" : "tnr"];
    for (const { gold, verdicts } of group) own.push(Math.min(gold.labelledAt, verdicts[judge]!.at));
  }
  const newest = (all: number[], n: number) => [...new Float64Array(all).sort().subarray(-n)];
  const nthNewest = (all: number[], n: number) => newest(all, n)[0] ?? Infinity;
  const inClass = RATES.map((rate) => newest(times[rate], Math.max(minLabels, NEWEST_IN_EACH_CLASS)));
  return Math.min(nthNewest(inClass.flat(), minLabels), ...inClass.map((own) => nthNewest(own, NEWEST_IN_EACH_CLASS)));
}
