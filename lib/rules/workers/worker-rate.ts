import { groupedShare, largest, type Observation } from "@/lib/stats";
import type { GoldCase } from "../calibration/calibration-data";
import type { Cases } from "../calibration/cases";
import type { CountedStratum, Design } from "../calibration/design";

/** How many cases each label of a stratum stands for. */
export const weightOf = ({ size, labelled }: CountedStratum) => (labelled ? size / labelled : 0);

/** `share` is the part of its input, or of whatever is averaged over, that the case makes up. */
export const observe = (design: Design, it: GoldCase, share = 1): Observation => ({
  group: it.group,
  weight: share * weightOf(design.strata.get(it.sampleId)![it.stratum]!),
  hit: it.gold.state === "pass",
});

/** The share of a worker's sampled cases that people would pass. `labels` are its cases with gold of pass or fail. */
export function workerPassRate(design: Design, labels: Cases) {
  // Its failures could all lie in a stratum where it has no label yet, so the interval allows for one there.
  const strata = [...labels.groupByKind((it) => it.sampleId).keys()].flatMap((id) => design.strata.get(id)!);
  const unseenWeight = Math.max(0, largest(strata, weightOf));
  return groupedShare({ observations: labels.map((it) => observe(design, it)), unseenWeight });
}
