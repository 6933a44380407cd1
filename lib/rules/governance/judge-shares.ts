import type { JudgeFacts } from "@/lib/schemas/motion-evidence";
import { sum, type GroupSums, type Interval } from "@/lib/stats";
import type { RateName } from "../calibration/hits";
import type { Tallies } from "../calibration/measure";
import { rateOf, type Tallied } from "../calibration/tally";
import { verdictCount } from "../dashboards/verdict-rates";
import { countOf } from "./checks";

// A judge's two rates are shares of one gold class each. A governor asks about shares of all cases. These are counted
// directly from the frozen strata: multiplying the share of failures by a miss rate would give the same estimate but
// too narrow a range, since in a stratified sample both hang on the same few labels.

export type JudgeShares = {
  /** People failed it, whatever the judge said. */
  failures: Interval;
  /** People failed it and the judge passed it. */
  misses: Interval;
  /** People passed it and the judge failed it. */
  falseAlarms: Interval;
};

const countIn = (cells: { count: number }[]) => sum(cells, ({ count }) => count);

/**
 * The group sums, among all labelled cases, of a gold class's decided cases or of its mistakes alone. The size of the
 * groups that hold them was not frozen. Its least possible value stands in for it, which can only widen the range.
 */
function groupsAmong(all: GroupSums, inClass: Tallied, onlyMistakes: boolean): GroupSums {
  const total = countOf(inClass, onlyMistakes ? 0 : undefined);
  const own = inClass[0]?.groups;
  const sums = !own
    ? { hh: total, hm: total, withHit: total }
    : onlyMistakes
      ? { hh: own.mm - 2 * own.hm + own.hh, hm: own.mm - own.hm, withHit: own.withMiss }
      : { hh: own.mm, hm: own.mm, withHit: own.groups };
  return { ...all, ...sums, total, squares: total, withMiss: all.groups - sums.withHit };
}

/** `undecided` counts every labelled case, in the same samples and strata as `shown`, where a mistake is a 0. */
function shareOfAll({ shown, undecided }: Tallies, rate: RateName, { onlyMistakes = false } = {}): Interval {
  const all = undecided[0]?.groups;
  const groups = all && groupsAmong(all, shown[rate], onlyMistakes);
  const samples = undecided.map(({ strata }, sample) => ({
    groups,
    strata: strata.map((stratum, at) => {
      const cells = shown[rate][sample]!.strata[at]!.cells.filter(({ value }) => !onlyMistakes || value === 0);
      const count = countIn(cells);
      // A stratum of cases that the judge failed has no cell for a miss, and must not be feared to hide one.
      const found = cells.length ? [{ value: 1, count }] : [];
      return { ...stratum, cells: [...found, { value: 0, count: countIn(stratum.cells) - count }] };
    }),
  }));
  return rateOf(samples);
}

export function scaleShare({ estimate, lower, upper }: Interval, by: number): Interval {
  const scale = (share: number) => Math.min(1, share * by);
  return { estimate: estimate === null ? null : scale(estimate), lower: scale(lower), upper: scale(upper) };
}

/** A handoff counts a missing verdict as an error. Here that would flatter a judge, since errors are held. */
function unjudgedShare({ overall: { counts, errorRate }, uncounted }: JudgeFacts) {
  const errors = counts.goldFail.error + counts.goldPass.error;
  return errors && (errorRate.estimate ?? 0) * Math.min(1, uncounted.missingVerdicts / errors);
}

/** Null where the evidence has no counts by stratum, as that of version 1 of the rules, or no failure to count. */
export function judgeShares(judge: JudgeFacts): JudgeShares | null {
  const { tallies, undecidedIn, tpr } = judge.overall;
  if (!tallies || !undecidedIn || tpr.estimate === null) return null;
  const unjudged = unjudgedShare(judge);
  return {
    failures: scaleShare(shareOfAll(tallies, "tpr"), 1 / (1 - (undecidedIn.tpr.estimate ?? 0))),
    misses: scaleShare(shareOfAll(tallies, "tpr", { onlyMistakes: true }), 1 / (1 - unjudged)),
    falseAlarms: scaleShare(shareOfAll(tallies, "tnr", { onlyMistakes: true }), 1 / (1 - unjudged)),
  };
}

/** A judge with verdicts on less than this share of the sampled traffic may have been run on the drawn cases alone. */
const NEARLY_ALL = 0.9;

/**
 * How a judge's verdicts would divide on all the traffic. A stratified sample draws far more than its share of failures,
 * so the verdicts of a judge that has seen little else are weighted back.
 */
export function expectedVerdicts(judge: JudgeFacts): JudgeFacts["traffic"] {
  const { overall, traffic } = judge;
  const { tallies, undecidedRate } = overall;
  const shares = judgeShares(judge);
  if (!tallies || !shares) return traffic;
  const covered = sum(tallies.undecided, ({ strata }) => sum(strata, ({ size }) => size));
  if (verdictCount(traffic) >= NEARLY_ALL * covered) return traffic;
  const unjudged = unjudgedShare(judge);
  const decidedFailures = (shareOfAll(tallies, "tpr").estimate ?? 0) / (1 - unjudged);
  const fail = decidedFailures - (shares.misses.estimate ?? 0) + (shares.falseAlarms.estimate ?? 0);
  // The gate treats an error as it does an abstention.
  const abstained = Math.max(0, (undecidedRate.estimate ?? 0) - unjudged) / (1 - unjudged);
  return { ...traffic, pass: Math.max(0, 1 - fail - abstained), fail, abstained, error: 0 };
}
