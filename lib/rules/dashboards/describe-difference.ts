import { NO_DATA } from "@/lib/common/format";
import type { Rate } from "@/lib/schemas/common";
import type { Comparison } from "@/lib/schemas/comparison";
import { DOING, RATES } from "../calibration/hits";

const ONE = { tpr: "a failure", tnr: "a pass" };

const points = (share: number) => (Math.abs(share) * 100).toFixed(1);
const signed = (share: number) => (Number(points(share)) === 0 ? "" : share > 0 ? "+" : "−") + points(share);

/** "+4.0 (−1.2 to +9.1)", in percentage points. */
export const formatDifference = ({ estimate, lower, upper }: Rate) =>
  estimate === null ? NO_DATA : `${signed(estimate)} (${signed(lower)} to ${signed(upper)})`;

/**
 * A sentence for each rate. One evaluator is called better only when the whole interval says so, and never one of the
 * `tuned`, which may have been built from these labels.
 */
export function describeDifference(
  paired: NonNullable<Comparison["paired"]>,
  a: string,
  b: string,
  tuned: string[] = [],
): string[] {
  return RATES.map((rate) => {
    const { estimate, lower, upper } = paired[rate].difference;
    if (estimate === null)
      return `No labelled case here is ${ONE[rate]}, so they cannot be compared at ${DOING[rate]}.`;
    if (lower <= 0 && upper >= 0) return `Neither is shown to be better at ${DOING[rate]}.`;
    const [winner, least, most] = estimate > 0 ? [a, lower, upper] : [b, upper, lower];
    const lead = `at ${DOING[rate]}, by ${points(estimate)} points (${points(least)} to ${points(most)})`;
    return tuned.includes(winner)
      ? `${winner} looks better ${lead}, but on labels that it may have been tuned to.`
      : `${winner} is better ${lead}.`;
  });
}
