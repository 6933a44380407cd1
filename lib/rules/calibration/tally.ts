import { entry } from "@/lib/common/collections";
import {
  crowdingOf,
  designEffectOf,
  pooledBettingEValue,
  pooledWeightedRate,
  type CellStratum,
  type GroupSums,
  type WeightedRate,
} from "@/lib/stats";
import type { GoldKind } from "./calibration-data";
import type { Cases } from "./cases";
import type { CountedStratum, Design } from "./design";
import { GroupCounter } from "./groups";

/**
 * Plain counts, by sample and stratum. `groups` describes all the samples that were tallied together, since a group can
 * span several, and is absent where no two cases share a group.
 */
export type Tallied = { strata: CellStratum[]; groups?: GroupSums }[];

export type TallyOptions = {
  /** Count the cases still in dispute among the labelled, or with `unsettled` the ambiguous ones as well. */
  disputes?: boolean;
  unsettled?: boolean;
  /** The values are differences of two hits, and not 1 and 0. */
  paired?: boolean;
};

/**
 * Counts a value for each case by stratum, in the shape that the statistics take. `possible` lists the values that a
 * stratum could hold, seen or not.
 */
export class Tally {
  private readonly bySample = new Map<number, CellStratum[]>();
  private readonly groups: GroupCounter;

  constructor(
    private readonly design: Design,
    private readonly possible: (stratum: CountedStratum) => number[],
    private readonly options: TallyOptions = {},
  ) {
    this.groups = new GroupCounter(options.paired ? -1 : 0);
  }

  /** A case with no value, such as one of the other gold class, still brings its sample in. */
  private add({ sampleId, stratum }: GoldKind, value: number | undefined, count: number) {
    const { cells } = entry(this.bySample, sampleId, () => this.emptyStrata(sampleId))[stratum]!;
    if (value === undefined) return;
    const cell = cells.find((it) => it.value === value);
    if (cell) cell.count += count;
    else cells.push({ value, count });
  }

  addAll(cases: Cases, valueOf: (it: GoldKind) => number | undefined): this {
    for (const { kind, count } of cases.kindCounts()) this.add(kind, valueOf(kind), count);
    if (cases.mayShareGroups)
      this.groups.add(
        cases,
        cases.mapKinds((kind) => valueOf(kind) ?? NaN),
      );
    return this;
  }

  get samples(): Tallied {
    const groups = this.groups.result;
    return [...this.bySample.values()].map((strata) => (groups ? { strata, groups } : { strata }));
  }

  private emptyStrata(sampleId: number): CellStratum[] {
    return this.design.strata.get(sampleId)!.map((stratum) => {
      const { disputes, unsettled } = this.options;
      const labelled = stratum.labelled + (unsettled ? stratum.unsettled : disputes ? stratum.disputed : 0);
      // A stratum with no label had all its cases set aside, or the sample would not count. So it gets no weight.
      const cells = this.possible(stratum).map((value) => ({ value, count: 0 }));
      return { size: labelled ? stratum.size : 0, labelled, cells };
    });
  }
}

/** How many of the tallied cases are worth one independent case. */
export const designEffectIn = (samples: Tallied) =>
  samples[0]?.groups ? designEffectOf(samples[0].groups, crowdingOf(samples)) : 1;

/** The counts as the independent cases that they are worth. The strata's weights stay. */
export function effective(samples: Tallied): Tallied {
  if (!samples.some(({ groups }) => groups)) return samples;
  const crowding = crowdingOf(samples);
  return samples.map((it) => (it.groups ? { strata: times(it.strata, 1 / designEffectOf(it.groups, crowding)) } : it));
}

/** The weighted share of ones among ones and zeros, with an interval that allows for groups. */
export function rateOf(samples: Tallied): WeightedRate {
  const toRate = ({ size, labelled, cells }: CellStratum) => {
    const [hit, miss] = [1, 0].map((value) => cells.find((cell) => cell.value === value));
    return {
      size,
      labelled,
      hits: hit?.count ?? 0,
      misses: miss?.count ?? 0,
      hitPossible: !!hit,
      missPossible: !!miss,
    };
  };
  return pooledWeightedRate({ samples: effective(samples).map(({ strata }) => ({ strata: strata.map(toRate) })) });
}

/** The anytime-valid evidence that the mean value exceeds a bar, as the log of an e-value. It allows for groups. */
export const evidenceOver = (samples: Tallied, bar: number) =>
  pooledBettingEValue({ samples: effective(samples), nullMean: bar }).logE;

/** The same tally with every count multiplied, to see what more labels like these would show. */
export const scaled = (samples: Tallied, factor: number): Tallied =>
  samples.map((it) => ({ ...it, strata: times(it.strata, factor) }));

const times = (strata: CellStratum[], factor: number) =>
  strata.map((it) => ({ ...it, cells: it.cells.map(({ value, count }) => ({ value, count: count * factor })) }));
