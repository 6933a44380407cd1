import type { Slice } from "@/lib/schemas/dashboard";
import type { GoldRates } from "@/lib/schemas/trend";
import type { Interval } from "@/lib/stats";
import { allGold } from "../calibration/calibrate";
import type { Design } from "../calibration/design";
import { isSettled, occursWithin, type Evidence, type GoldCase } from "../calibration/evidence";
import { byRate, hitOf, hitTally } from "../calibration/hits";
import { rateOf, type Tallied } from "../calibration/tally";

export const inSlice = (it: GoldCase, slice: Slice) =>
  occursWithin(it, slice.from, slice.to) &&
  (["class", "scope", "worker"] as const).every((name) => slice[name] === undefined || slice[name] === it[name]);

/** The counted gold of pass or fail in a slice that all these evaluators judged, with the design that weighs it. */
export function judgedGold(evidence: Evidence, slice: Slice, keys: string[]): Design {
  const { overall, classes } = allGold(evidence);
  const design = (slice.class !== undefined && classes.get(slice.class)) || overall;
  const isWanted = (it: GoldCase) => isSettled(it) && keys.every((key) => key in it.verdicts) && inSlice(it, slice);
  return { ...design, cases: design.cases.filter(isWanted) };
}

export function shareOf(samples: Tallied): Interval {
  const { estimate, lower, upper } = rateOf(samples);
  return { estimate, lower, upper };
}

/** `pairs` is any part of what `judgedGold` gave. */
export function goldRates(design: Design, pairs: GoldCase[], judge: string): GoldRates {
  const goldFails = pairs.filter(({ gold }) => gold.state === "fail").length;
  return {
    goldFails,
    goldPasses: pairs.length - goldFails,
    ...byRate((rate) => shareOf(hitTally(design, judge, rate).addAll(pairs, (it) => hitOf(it, judge, rate)).samples)),
  };
}
