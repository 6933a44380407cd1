import { largest, lowerTail, NO_DATA, sum, type Interval } from "./interval";
import { weighSamples, type Sized } from "./strata";

/** `labelled` counts both gold classes; `hits` and `misses` count only the one being measured. */
export type RateStratum = Sized & { hits: number; misses: number; hitPossible: boolean; missPossible: boolean };
export type WeightedRate = Interval & { effectiveCount: number };

type Side = { weight: number; toward: number; against: number; againstPossible: boolean };

/** A rate from one stratified sample. Equal weights give Clopper-Pearson. */
export const weightedRate = (sample: { strata: RateStratum[] }) => pooledWeightedRate({ samples: [sample] });

/** A rate from several samples. It averages over labels, not traffic, and so assumes a steady judge. */
export function pooledWeightedRate({ samples }: { samples: { strata: RateStratum[] }[] }): WeightedRate {
  const strata = weighSamples(samples).flat();
  const hits = sum(strata, ({ stratum, weight }) => weight * stratum.hits);
  const total = hits + sum(strata, ({ stratum, weight }) => weight * stratum.misses);
  if (total === 0) return { ...NO_DATA, effectiveCount: 0 };
  const forHits = strata.map(({ stratum: it, weight }) => side(weight, it.hits, it.misses, it.missPossible));
  const forMisses = strata.map(({ stratum: it, weight }) => side(weight, it.misses, it.hits, it.hitPossible));
  return {
    estimate: hits / total,
    lower: lowerBound(forHits),
    upper: 1 - lowerBound(forMisses),
    effectiveCount: total / largest(strata, ({ weight }) => weight),
  };
}

const side = (weight: number, toward: number, against: number, againstPossible: boolean): Side => ({
  weight,
  toward,
  against,
  againstPossible,
});

function lowerBound(sides: Side[]) {
  const toward = sum(sides, (it) => it.weight * it.toward);
  if (toward === 0) return 0;
  // Allow for one outcome against that has not been seen yet, in the heaviest stratum that could hold it.
  const open = sides.filter((it) => it.againstPossible);
  const unseen = largest(open.length ? open : sides, (it) => it.weight);
  const against = sum(sides, (it) => it.weight * it.against) + unseen;
  const towardScale = sum(sides, (it) => it.weight ** 2 * it.toward) / toward;
  const againstScale = (sum(sides, (it) => it.weight ** 2 * it.against) + unseen ** 2) / against;
  const quantile = lowerTail(toward / towardScale, against / againstScale);
  return (quantile * towardScale) / (quantile * towardScale + (1 - quantile) * againstScale);
}
