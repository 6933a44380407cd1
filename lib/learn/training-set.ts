import { BIAS, BUCKETS, DIMENSIONS, SPANS, type Features } from "./features";
import { SIGNALS } from "./signals";

export type Example = {
  features: Features;
  group: string;
  pass: boolean;
  /** What it counts for in the cross-validated rates, 1 if absent. Every label teaches alike. */
  weight?: number;
  /** It has no gold, and `pass` is a teacher's verdict. */
  taught?: boolean;
  /** All of a set have one, or none has. */
  embedding?: Float32Array;
};

/** One stretch of memory, read as whole numbers and as fractions. */
type Block = { ints: Int32Array; floats: Float32Array };

/** An example whose features lie in `block`, from the cell `at`. Training sets its `fold` and `rank`. */
export type Row = {
  block: Block;
  at: number;
  embedding: Float32Array | undefined;
  group: string;
  pass: boolean;
  weight: number;
  taught: boolean;
  fold: number;
  /** Its group's place from 0 to 1, by which parts of the data are taken. */
  rank: number;
};

// A row's cells are where each span ends in the block, each span's scale, the signals, and then the buckets.
const SCALES = SPANS.length;
const VALUES = 2 * SPANS.length;
const HEAD = VALUES + SIGNALS.length;

/** 4 MB. The longest text fills a fortieth of it. */
const BLOCK_CELLS = 2 ** 20;

/** Examples packed end to end. As arrays of their own, their features take twice the memory and are slower to read. */
export class TrainingSet {
  readonly rows: Row[] = [];
  private block: Block = { ints: new Int32Array(), floats: new Float32Array() };
  private used = 0;

  constructor(examples: Example[] = []) {
    for (const example of examples) this.add(example);
  }

  add({ features: { buckets, ends, scales, signals }, group, pass, weight = 1, taught = false, embedding }: Example) {
    if (this.used + HEAD + buckets.length > this.block.ints.length) {
      const ints = new Int32Array(BLOCK_CELLS);
      [this.block, this.used] = [{ ints, floats: new Float32Array(ints.buffer) }, 0];
    }
    const { block, used: at } = this;
    ends.forEach((end, span) => (block.ints[at + span] = at + HEAD + end));
    block.floats.set(scales, at + SCALES);
    block.floats.set(signals, at + VALUES);
    block.ints.set(buckets, at + HEAD);
    this.used += HEAD + buckets.length;
    this.rows.push({ block, at, embedding, group, pass, weight, taught, fold: 0, rank: 0.5 });
  }
}

// Weights past `DIMENSIONS` are those of the embedding. With none, a row is read without it.

export function dotRow(weights: Float64Array, { block: { ints, floats }, at, embedding }: Row): number {
  let total = weights[BIAS]!;
  for (let span = 0, cell = at + HEAD; span < SCALES; span++) {
    let sum = 0;
    for (const end = ints[at + span]!; cell < end; cell++) sum += weights[ints[cell]!]!;
    total += sum * floats[at + SCALES + span]!;
  }
  for (let it = 0; it < HEAD - VALUES; it++) total += weights[BUCKETS + it]! * floats[at + VALUES + it]!;
  for (let it = DIMENSIONS; it < weights.length; it++) total += weights[it]! * embedding![it - DIMENSIONS]!;
  return total;
}

/** Adds the row, `times` over, to the weights. */
export function addRow(weights: Float64Array, { block: { ints, floats }, at, embedding }: Row, times: number) {
  weights[BIAS]! += times;
  for (let span = 0, cell = at + HEAD; span < SCALES; span++) {
    const step = times * floats[at + SCALES + span]!;
    for (const end = ints[at + span]!; cell < end; cell++) weights[ints[cell]!]! += step;
  }
  for (let it = 0; it < HEAD - VALUES; it++) weights[BUCKETS + it]! += times * floats[at + VALUES + it]!;
  for (let it = DIMENSIONS; it < weights.length; it++) weights[it]! += times * embedding![it - DIMENSIONS]!;
}

/** Of as much of the row as these weights read. */
export function squaredLength(weights: Float64Array, { block: { ints, floats }, at, embedding }: Row): number {
  let total = 1;
  for (let span = 0, start = at + HEAD; span < SCALES; start = ints[at + span++]!)
    total += (ints[at + span]! - start) * floats[at + SCALES + span]! ** 2;
  for (let cell = at + VALUES; cell < at + HEAD; cell++) total += floats[cell]! ** 2;
  for (let it = DIMENSIONS; it < weights.length; it++) total += embedding![it - DIMENSIONS]! ** 2;
  return total;
}

/**
 * Removes, in place, each bucket that only one group hits. It could teach nothing about other cases, and a name or a
 * number that one case holds then leaves no weight of its own.
 */
export function dropRareBuckets(rows: Row[]) {
  const SHARED = null;
  const owners = Array<string | typeof SHARED | undefined>(BUCKETS);
  for (const { group, block, at } of rows) {
    for (let cell = at + HEAD; cell < block.ints[at + SCALES - 1]!; cell++) {
      const bucket = block.ints[cell]!;
      const owner = owners[bucket];
      if (owner !== SHARED) owners[bucket] = owner === undefined || owner === group ? group : SHARED;
    }
  }
  for (const { block, at } of rows) {
    const { ints } = block;
    for (let span = 0, cell = at + HEAD, kept = cell; span < SCALES; span++) {
      for (; cell < ints[at + span]!; cell++) if (owners[ints[cell]!] === SHARED) ints[kept++] = ints[cell]!;
      ints[at + span] = kept;
    }
  }
}
