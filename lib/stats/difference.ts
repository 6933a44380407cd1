import type { Interval } from "./interval";

/**
 * One share less another, where both are shares of the same cases and no case is in both. It combines the two
 * intervals (the method of variance estimates recovery), allowing for the negative correlation between the shares.
 */
export function differenceOfShares(a: Interval, b: Interval): Interval {
  if (a.estimate === null || b.estimate === null) return { estimate: null, lower: -1, upper: 1 };
  const rest = (1 - a.estimate) * (1 - b.estimate);
  const opposition = rest > 0 ? Math.min(1, Math.sqrt((a.estimate * b.estimate) / rest)) : 1;
  const reach = (x: number, y: number) => Math.sqrt(x ** 2 + y ** 2 + 2 * opposition * x * y);
  const estimate = a.estimate - b.estimate;
  return {
    estimate,
    lower: Math.max(-1, estimate - reach(a.estimate - a.lower, b.upper - b.estimate)),
    upper: Math.min(1, estimate + reach(a.upper - a.estimate, b.estimate - b.lower)),
  };
}
