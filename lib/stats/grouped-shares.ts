import { DOUBT_GROUPS } from "./design-effect";
import { largest, sum, type Interval } from "./interval";
import { weightedRate } from "./weighted-rate";

/** One labelled case. `weight` is how much of the whole it stands for, and cases of one `group` may be alike. */
export type Observation = { group: string; weight: number; hit: boolean };

/** `unseenWeight` is the most that a case which has no label yet could weigh. */
export type Observed = { observations: Observation[]; unseenWeight: number };

/**
 * A weighted share, with an interval that allows for groups. Each group is first taken as one case, which is the worst
 * that it can be, and then credited with as much more as its cases are seen to vary.
 */
function measure({ observations, unseenWeight }: Observed) {
  const groups = new Map<string, { weight: number; hits: number }>();
  for (const { group, weight, hit } of observations) {
    const own = groups.get(group) ?? { weight: 0, hits: 0 };
    groups.set(group, { weight: own.weight + weight, hits: own.hits + (hit ? weight : 0) });
  }
  const all = [...groups.values()];
  const mean = sum(all, ({ hits }) => hits) / sum(all, ({ weight }) => weight);
  const residuals = new Map([...groups].map(([group, { weight, hits }]) => [group, hits - mean * weight]));

  const worst = sum(all, ({ weight, hits }) => weight * (hits * (1 - mean) ** 2 + (weight - hits) * mean ** 2));
  const independent = sum(observations, ({ weight, hit }) => (weight * (Number(hit) - mean)) ** 2);
  const seen = sum([...residuals.values()], (residual) => residual ** 2);
  const rarer = Math.min(all.filter((it) => it.hits > 0).length, all.filter((it) => it.hits < it.weight).length);
  const doubt = DOUBT_GROUPS / (DOUBT_GROUPS + rarer);
  const variance = Math.max(independent, doubt * worst + (1 - doubt) * seen);
  const credit = variance > 0 ? worst / variance : 1;

  const stratum = (size: number, hits: number, misses: number) => ({
    ...{ size, labelled: 1, hits, misses },
    ...{ hitPossible: true, missPossible: true },
  });
  const strata = all.map(({ weight, hits }) =>
    stratum(weight / credit, (credit * hits) / weight, credit * (1 - hits / weight)),
  );
  const { effectiveCount, ...share } = weightedRate({ strata: [...strata, stratum(unseenWeight, 0, 0)] });
  return { share, effectiveCount, residuals, variance, heaviest: largest(all, ({ weight }) => weight) };
}

/** With equal weights and no groups it is Clopper-Pearson. */
export function groupedShare(observed: Observed): { share: Interval; effectiveCount: number } {
  const { share, effectiveCount } = measure(observed);
  return { share, effectiveCount };
}

/**
 * One share less another, where some groups were seen on both sides. It combines the two intervals (the method of
 * variance estimates recovery), and the more those groups agree, the narrower the result. One agreeing group is
 * discounted, so that two sides which have not differed yet are not taken to be the same.
 */
export function pairedDifference(one: Observed, other: Observed): Record<"a" | "b" | "difference", Interval> {
  const [first, second] = [measure(one), measure(other)];
  const [a, b] = [first.share, second.share];
  if (a.estimate === null || b.estimate === null) return { a, b, difference: { estimate: null, lower: -1, upper: 1 } };
  const seen = sum([...first.residuals], ([group, residual]) => residual * (second.residuals.get(group) ?? 0));
  const covariance = seen > 0 ? Math.max(0, seen - first.heaviest * second.heaviest) : seen;
  const correlation = covariance && covariance / Math.sqrt(first.variance * second.variance);
  const reach = (x: number, y: number) => Math.sqrt(x ** 2 + y ** 2 - 2 * correlation * x * y);
  const estimate = a.estimate - b.estimate;
  const lower = Math.max(-1, estimate - reach(a.estimate - a.lower, b.upper - b.estimate));
  const upper = Math.min(1, estimate + reach(a.upper - a.estimate, b.estimate - b.lower));
  return { a, b, difference: { estimate, lower, upper } };
}
