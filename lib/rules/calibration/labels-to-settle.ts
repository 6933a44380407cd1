import type { Policy } from "@/lib/schemas/policy";
import { approves } from "@/lib/stats";
import { barOf, RATES, type RateName } from "./hits";
import { evidenceOver, rateOf, scaled, type Tallied } from "./tally";

export const MAX_LABELS = 100_000;

/**
 * About how many more labels it would take for `isSettled` to hold, if they came out like the `labels` so far.
 * It is given the factor by which the labels have grown. Null if that is out of reach.
 */
export function labelsUntil(labels: number, isSettled: (factor: number) => boolean): number | null {
  if (labels === 0) return null;
  if (isSettled(1)) return 0;
  let [low, high] = [1, 1 + MAX_LABELS / labels];
  if (!isSettled(high)) return null;
  while (high / low > 1.01) {
    const middle = Math.sqrt(low * high);
    if (isSettled(middle)) high = middle;
    else low = middle;
  }
  return Number(Math.ceil((high - 1) * labels).toPrecision(2));
}

/** A status is settled when both rates pass the test, or one lies wholly under its bar. */
export function labelsToSettle(
  shown: Record<RateName, Tallied>,
  tested: Record<RateName, Tallied>,
  labels: number,
  policy: Policy,
) {
  const under = RATES.filter((rate) => (rateOf(shown[rate]).estimate ?? 1) < barOf(policy, rate));
  return labelsUntil(labels, (factor) =>
    under.length
      ? under.some((rate) => rateOf(scaled(shown[rate], factor)).upper < barOf(policy, rate))
      : RATES.every((rate) => approves({ logE: evidenceOver(scaled(tested[rate], factor), barOf(policy, rate)) })),
  );
}
