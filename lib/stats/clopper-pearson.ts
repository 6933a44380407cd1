import { lowerTail, NO_DATA, type Interval } from "./interval";

/** The exact interval for a share of one random sample. */
export function clopperPearson({ successes, trials }: { successes: number; trials: number }): Interval {
  if (trials === 0) return NO_DATA;
  const lowerFor = (count: number) => (count === 0 ? 0 : lowerTail(count, trials - count + 1));
  return { estimate: successes / trials, lower: lowerFor(successes), upper: 1 - lowerFor(trials - successes) };
}
