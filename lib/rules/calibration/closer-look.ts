import type { JudgeCalibration } from "@/lib/schemas/calibration";
import { isSettled, type GoldKind } from "./calibration-data";
import type { Cases } from "./cases";
import type { Design } from "./design";
import { byRate, GOLD_CLASS, hitOf, hitTally } from "./hits";
import { rateOf } from "./tally";

// Figures that are shown beside a judge's rates, and decide nothing.

const NEWEST = 50;

/** Each rate on the newest pairs of its gold class, so that a good past hides no fall. */
export const newestRates = (design: Design, cases: Cases, judge: string): JudgeCalibration["newest"] =>
  byRate((rate) => {
    const pairs = cases.where((it) => hitOf(it, judge, rate) !== undefined).last(NEWEST);
    const tally = hitTally(design, judge, rate).addAll(pairs, (it) => hitOf(it, judge, rate));
    const { estimate, lower, upper } = rateOf(tally.samples);
    return { estimate, lower, upper, pairs: pairs.length };
  });

/** How low and how high each estimate could go once the unsettled cases are settled. Null unless over a tenth are. */
export function openRange(design: Design, cases: Cases, judge: string): JudgeCalibration["openRange"] {
  const judged = cases.where(({ verdicts }) => judge in verdicts);
  if (judged.count((it) => !isSettled(it)) <= judged.length / 10) return null;
  return byRate((rate) => {
    // An unsettled case can only be a hit in the gold class of its verdict, and only a miss in the other.
    const valueIfHere = ({ verdicts }: GoldKind) => {
      const { outcome } = verdicts[judge]!;
      return outcome === "pass" || outcome === "fail" ? Number(outcome === GOLD_CLASS[rate]) : undefined;
    };
    const settledAs = (value: number) =>
      rateOf(
        hitTally(design, judge, rate, { unsettled: true }).addAll(judged, (it) =>
          isSettled(it) ? hitOf(it, judge, rate) : valueIfHere(it) === value ? value : undefined,
        ).samples,
      ).estimate;
    return { lowest: settledAs(0) ?? 0, highest: settledAs(1) ?? 1 };
  });
}
