import type { Slice } from "@/lib/schemas/dashboard";
import type { GoldRates } from "@/lib/schemas/trend";
import type { Interval } from "@/lib/stats";
import { allGold, workingGold, type Designs } from "../calibration/calibrate";
import { isSettled, type CalibrationData } from "../calibration/calibration-data";
import type { Cases } from "../calibration/cases";
import { occurring } from "../calibration/columns";
import type { Design } from "../calibration/design";
import { byRate, hitOf, hitTally } from "../calibration/hits";
import { mayTotalSealed } from "../calibration/holdout";
import { confusionOf } from "../calibration/measure";
import { rateOf, type Tallied } from "../calibration/tally";

/** The cases of a slice whose gold is a pass or a fail, and which all these evaluators judged. */
export const settledIn = (cases: Cases, slice: Slice, keys: string[] = []) =>
  occurring(cases, slice).where(
    (it) =>
      isSettled(it) &&
      keys.every((key) => key in it.verdicts) &&
      (["class", "scope", "worker"] as const).every((field) => (slice[field] ?? it[field]) === it[field]),
  );

/** The gold that a total over this slice may read. */
export const goldOfSlice = (data: CalibrationData, slice: Slice) =>
  mayTotalSealed(slice) ? allGold(data) : workingGold(data);

/** The counted gold of pass or fail in a slice that all these evaluators judged, with the design that weighs it. */
export function judgedGold({ overall, classes }: Designs, slice: Slice, keys: string[]): Design {
  const design = (slice.class !== undefined && classes.get(slice.class)) || overall;
  return { ...design, cases: settledIn(design.cases, slice, keys) };
}

export function shareOf(samples: Tallied): Interval {
  const { estimate, lower, upper } = rateOf(samples);
  return { estimate, lower, upper };
}

/** `cases` is any part of what `judgedGold` gave. */
export function goldRates(design: Design, cases: Cases, judge: string): GoldRates {
  const pairs = cases.forJudge(judge);
  const goldFails = pairs.count(({ gold }) => gold.state === "fail");
  return {
    goldFails,
    goldPasses: pairs.length - goldFails,
    counts: confusionOf(pairs, judge),
    ...byRate((rate) => shareOf(hitTally(design, judge, rate).addAll(pairs, (it) => hitOf(it, judge, rate)).samples)),
  };
}
