import { sum } from "./interval";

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
const DOUBT_GROUPS = 5;

/** How many grouped cases are worth one independent case: 1 with no repeats, and a group's size with exact copies. */
export function designEffectOf({ groups, cases, total, squares, mm, hm, hh, withHit, withMiss }: GroupSums): number {
  if (!cases) return 1;
  const [worst, mean] = [mm / cases, total / cases];
  const spread = squares - total * mean;
  if (groups < 2 || spread <= 0) return worst;
  const seen = ((groups / (groups - 1)) * (hh - 2 * mean * hm + mean ** 2 * mm)) / spread;
  const doubt = DOUBT_GROUPS / (DOUBT_GROUPS + Math.min(withHit, withMiss));
  return Math.min(worst, Math.max(1, doubt * worst + (1 - doubt) * seen));
}

/** The same, from each group's hits and size. */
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
