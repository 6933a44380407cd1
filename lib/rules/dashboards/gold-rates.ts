import type { Slice } from "@/lib/schemas/dashboard";
import type { GoldRates } from "@/lib/schemas/trend";
import type { Interval } from "@/lib/stats";
import { countAlike, groupAlike } from "../calibration/alike";
import { allGold } from "../calibration/calibrate";
import type { Design } from "../calibration/design";
import { isSettled, occursWithin, type Evidence, type GoldCase } from "../calibration/evidence";
import { byRate, hitOf, hitTally } from "../calibration/hits";
import { rateOf, type Tallied } from "../calibration/tally";

export const inSlice = (it: GoldCase, slice: Slice) =>
  occursWithin(it, slice.from, slice.to) &&
  (slice.class ?? it.class) === it.class &&
  (slice.scope ?? it.scope) === it.scope &&
  (slice.worker ?? it.worker) === it.worker;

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
  const groups = groupAlike(design, pairs, [judge]);
  const goldFails = countAlike(groups, ({ gold }) => gold.state === "fail");
  return {
    goldFails,
    goldPasses: pairs.length - goldFails,
    ...byRate((rate) =>
      shareOf(hitTally(design, judge, rate).addAlike(groups, (it) => hitOf(it, judge, rate)).samples),
    ),
  };
}
