import type { Policy } from "@/lib/schemas/policy";
import { approves } from "@/lib/stats";
import { barOf, byRate, type RateName } from "./hits";
import { labelsUntil, MAX_LABELS } from "./labels-to-settle";
import { evidenceOver } from "./tally";

/** The forecast is for a good judge: one that makes half the mistakes that the bar allows. */
export const assumedRates = (policy: Policy) => byRate((rate) => (1 + barOf(policy, rate)) / 2);

/** About how many fresh labels that judge needs to prove both rates, where this share of the labels are fails. */
export function testSetSize(policy: Policy, failShare: number): number {
  const assumed = assumedRates(policy);
  const proves = (rate: RateName, cases: number) => {
    const cells = [
      { value: 1, count: cases * assumed[rate] },
      { value: 0, count: cases * (1 - assumed[rate]) },
    ];
    return approves({
      logE: evidenceOver([{ strata: [{ size: cases, labelled: cases, cells }] }], barOf(policy, rate)),
    });
  };
  const labels = labelsUntil(1, (count) => proves("tpr", count * failShare) && proves("tnr", count * (1 - failShare)));
  return Math.max(policy.minLabels, labels ?? MAX_LABELS);
}
