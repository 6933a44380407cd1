import { entry } from "@/lib/common/collections";
import { pooledBettingEValue, pooledWeightedRate, type CellStratum, type WeightedRate } from "@/lib/stats";
import type { GoldKind } from "./calibration-data";
import type { Cases } from "./cases";
import type { CountedStratum, Design } from "./design";

export type Tallied = { strata: CellStratum[] }[];

/**
 * Counts a value for each case by stratum, in the shape that the statistics take. `possible` lists the values that a
 * stratum could hold, seen or not. With `disputes`, the cases still in dispute count among the labelled.
 */
export class Tally {
  private readonly bySample = new Map<number, CellStratum[]>();

  constructor(
    private readonly design: Design,
    private readonly possible: (stratum: CountedStratum) => number[],
    private readonly options: { disputes?: boolean } = {},
  ) {}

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
    return this;
  }

  get samples(): Tallied {
    return [...this.bySample.values()].map((strata) => ({ strata }));
  }

  private emptyStrata(sampleId: number): CellStratum[] {
    return this.design.strata.get(sampleId)!.map((stratum) => {
      const labelled = stratum.labelled + (this.options.disputes ? stratum.disputed : 0);
      // A stratum with no label had all its cases set aside, or the sample would not count. So it gets no weight.
      const cells = this.possible(stratum).map((value) => ({ value, count: 0 }));
      return { size: labelled ? stratum.size : 0, labelled, cells };
    });
  }
}

/** The weighted share of ones among ones and zeros. */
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
  return pooledWeightedRate({ samples: samples.map(({ strata }) => ({ strata: strata.map(toRate) })) });
}

/** The anytime-valid evidence that the mean value exceeds a bar, as the log of an e-value. */
export const evidenceOver = (samples: Tallied, bar: number) => pooledBettingEValue({ samples, nullMean: bar }).logE;

/** The same tally with every count multiplied, to see what more labels like these would show. */
export const scaled = (samples: Tallied, factor: number): Tallied =>
  samples.map(({ strata }) => ({
    strata: strata.map((it) => ({
      ...it,
      cells: it.cells.map(({ value, count }) => ({ value, count: count * factor })),
    })),
  }));
