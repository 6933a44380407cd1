import type { CellStratum } from "./e-value";
import { sum } from "./interval";
import { weighSamples } from "./strata";

/**
 * All that a design effect needs to know of values that come in groups. `m` is a group's number of cases, and `h` the
 * sum of its values.
 */
export type GroupSums = {
  groups: number;
  cases: number;
  /** The sum of the values, and that of their squares. */
  total: number;
  squares: number;
  /** The sums over the groups of m², h·m and h². */
  mm: number;
  hm: number;
  hh: number;
  /** The groups that hold a hit, and those that hold a miss. In a paired test: a gain, and a loss. */
  withHit: number;
  withMiss: number;
};

/** While the rarer outcome has been seen in this many groups, the worst case and the observed one weigh the same. */
export const DOUBT_GROUPS = 5;

/**
 * How many grouped cases are worth one independent case: 1 with no repeats, and a group's size with exact copies. For
 * stratified samples, give their `crowdingOf`.
 */
export function designEffectOf(sums: GroupSums, crowding = 1): number {
  const { groups, cases, total, squares, mm, hm, hh, withHit, withMiss } = sums;
  if (!cases) return 1;
  const [worst, mean] = [1 + (mm / cases - 1) * crowding, total / cases];
  const spread = squares - total * mean;
  if (groups < 2 || spread <= 0) return worst;
  const seen = ((groups / (groups - 1)) * (hh - 2 * mean * hm + mean ** 2 * mm)) / spread;
  const doubt = DOUBT_GROUPS / (DOUBT_GROUPS + Math.min(withHit, withMiss));
  return Math.min(worst, Math.max(1, doubt * worst + (1 - doubt) * seen));
}

/**
 * A stratum that is drawn twice as densely gives each case twice as many others from its group. Where such strata hold
 * the rare outcome, as a judge's fails hold its false alarms, the average group understates the worst case. This is the
 * density at the cases that carry the variance, over that at the average case, and never under 1.
 */
export function crowdingOf(samples: { strata: CellStratum[] }[]): number {
  if (samples.every(({ strata }) => strata.length === 1)) return 1;
  // One more case is shared among the outcomes that are possible, so that one which is not seen yet has a say.
  const possible = weighSamples(samples).flatMap((strata) =>
    strata.flatMap(({ stratum, weight }) => stratum.cells.map(({ value, count }) => ({ value, count, weight }))),
  );
  type WeightedCell = (typeof possible)[number];
  function average(of: (it: WeightedCell) => number, by: (it: WeightedCell) => number) {
    const share = (it: WeightedCell) => (it.count + 1 / possible.length) * by(it);
    return sum(possible, (it) => share(it) * of(it)) / sum(possible, share);
  }
  const mean = average(
    ({ value }) => value,
    ({ weight }) => weight,
  );
  const density = ({ weight }: WeightedCell) => 1 / weight;
  const ratio = average(density, ({ value, weight }) => (weight * (value - mean)) ** 2) / average(density, () => 1);
  return ratio > 1 ? ratio : 1;
}

/** The design effect of one random sample, from each group's hits and size. */
export function designEffect({ groups }: { groups: { hits: number; size: number }[] }): { designEffect: number } {
  const total = sum(groups, ({ hits }) => hits);
  const sums = {
    groups: groups.length,
    cases: sum(groups, ({ size }) => size),
    total,
    squares: total,
    mm: sum(groups, ({ size }) => size ** 2),
    hm: sum(groups, ({ hits, size }) => hits * size),
    hh: sum(groups, ({ hits }) => hits ** 2),
    withHit: groups.filter(({ hits }) => hits > 0).length,
    withMiss: groups.filter(({ hits, size }) => hits < size).length,
  };
  return { designEffect: designEffectOf(sums) };
}
