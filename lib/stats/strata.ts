import { sum } from "./interval";

export type Sized = { size: number; labelled: number };

/**
 * Each sample's strata with their weights, scaled to a mean of 1 over the sample's labels so that a few labels from a
 * busy week cannot drown out the rest. A sample is left out whole until each of its strata has a label: dropping only
 * the unlabelled stratum would hide every miss that lives there.
 */
export function weighSamples<Stratum extends Sized>(samples: { strata: Stratum[] }[]) {
  return samples
    .map(({ strata }) => strata.filter(({ size }) => size > 0))
    .filter((strata) => strata.every(({ labelled }) => labelled > 0))
    .map((strata) => {
      const scale = sum(strata, ({ labelled }) => labelled) / sum(strata, ({ size }) => size);
      return strata.map((stratum) => ({ stratum, weight: (stratum.size / stratum.labelled) * scale }));
    });
}
