import { clopperPearson } from "./clopper-pearson";
import { NO_DATA, sum, type Interval } from "./interval";

type Weighted = { value: number; weight: number };

const weightOf = (items: { weight: number }[]) => sum(items, ({ weight }) => weight);

/** For each value of `asked`, the share of the weight of `among` that lies under it. A tie counts half. */
function sharesUnder(asked: Weighted[], among: Weighted[]): number[] {
  const weights = new Map<number, number>(asked.map(({ value }) => [value, 0]));
  for (const { value, weight } of among) weights.set(value, (weights.get(value) ?? 0) + weight);
  const [total, shares] = [weightOf(among), new Map<number, number>()];
  let under = 0;
  for (const [value, weight] of [...weights].sort(([a], [b]) => a - b)) {
    shares.set(value, (under + weight / 2) / total);
    under += weight;
  }
  return asked.map(({ value }) => shares.get(value)!);
}

export type ScoredCase = Weighted & { group: string };

/**
 * The area under the ROC curve: the chance that a case of `high` scores above one of `low`, with a tie as half. The
 * variance is DeLong's, summed by group. The interval is that of a share with the same variance, so it stays in [0, 1].
 */
export function areaUnderCurve(high: ScoredCase[], low: ScoredCase[]): Interval {
  if (!high.length || !low.length) return NO_DATA;
  const sides = [
    { cases: high, wins: sharesUnder(high, low), total: weightOf(high) },
    { cases: low, wins: sharesUnder(low, high).map((share) => 1 - share), total: weightOf(low) },
  ] as const;
  const mean = sides[0].wins.reduce((total, win, at) => total + win * high[at]!.weight, 0) / sides[0].total;
  const estimate = Math.min(1, mean);
  const influences = new Map<string, number>();
  for (const { cases, wins, total } of sides) {
    cases.forEach(({ group, weight }, at) =>
      influences.set(group, (influences.get(group) ?? 0) + (weight * (wins[at]! - estimate)) / total),
    );
  }
  const variance = sum([...influences.values()], (it) => it ** 2);
  // A few cases can show little or no variance by luck, so they are worth at most three times the rarer side's groups.
  const rarer = Math.min(...sides.map(({ cases }) => new Set(cases.map(({ group }) => group)).size));
  const trials = variance > 1e-18 ? Math.min((estimate * (1 - estimate)) / variance, 3 * rarer) : rarer;
  return { ...clopperPearson({ successes: estimate * trials, trials }), estimate };
}

export type ScorePair = { a: number; b: number; weight: number };

/** Spearman's correlation, weighted, with tied values at their middle rank. Null if either side never varies. */
export function rankCorrelation(pairs: ScorePair[]): number | null {
  const ranksOf = (side: "a" | "b") => {
    const values = pairs.map((pair) => ({ value: pair[side], weight: pair.weight }));
    // The weighted mean of these shares is always a half.
    return sharesUnder(values, values).map((share) => share - 0.5);
  };
  if (pairs.every(({ a }) => a === pairs[0]!.a) || pairs.every(({ b }) => b === pairs[0]!.b)) return null;
  const [a, b] = [ranksOf("a"), ranksOf("b")];
  const moment = (x: number[], y: number[]) => pairs.reduce((total, it, at) => total + it.weight * x[at]! * y[at]!, 0);
  return moment(a, b) / Math.sqrt(moment(a, a) * moment(b, b));
}

/** The weighted mean of `a` less `b`. */
export const meanDifference = (pairs: ScorePair[]) =>
  sum(pairs, ({ a, b, weight }) => weight * (a - b)) / weightOf(pairs);
