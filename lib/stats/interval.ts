import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";

/** An estimate with its 95% interval. With no data the estimate is null and the interval is all of [0, 1]. */
export type Interval = { estimate: number | null; lower: number; upper: number };

export const NO_DATA: Interval = { estimate: null, lower: 0, upper: 1 };
export const Z = 1.959963984540054;

/** The 2.5% point of Beta(a, b): the lower end of a 95% interval. */
export const lowerTail = (a: number, b: number) => betaQuantile(0.025, a, b);

export const clip = (value: number) => Math.min(1, Math.max(0, value));

export function sum<T>(items: readonly T[], term: (item: T) => number) {
  let total = 0;
  for (const item of items) total += term(item);
  return total;
}

export function largest<T>(items: ArrayLike<T>, term: (item: T) => number) {
  let most = -Infinity;
  for (let at = 0; at < items.length; at++) most = Math.max(most, term(items[at]!));
  return most;
}
