import { firstWhere } from "@/lib/common/binary-search";
import { entry } from "@/lib/common/collections";
import type { DrawnCase, Kind } from "./calibration-data";

/** A number for each case, under a name that says which. */
export type Column = { name: string; of(it: DrawnCase): number };

/** The groups that hold several cases, numbered from 1 to `count`. A case that is alone in its group has 0. */
export type RepeatedGroups = { count: number; groupAt: Int32Array };

/** Below this, merging kinds costs more than it saves. */
const MANY_KINDS = 1_000;

const inReplayOrder = (a: DrawnCase, b: DrawnCase) =>
  a.order === b.order ? a.sampleId - b.sampleId || a.caseId - b.caseId : a.order < b.order ? -1 : 1;

/**
 * The distinct kinds of case, each represented by the first case of that kind. Tables made by `with` share this list.
 */
class Kinds {
  readonly all: Kind[] = [];
  private readonly numbers = new Map<string, number>();
  readonly groups = new Map<string, number>();

  private scratch = new Int32Array();

  /** A zero for each kind. It is shared, so that work on a few cases does not grow with the kinds: leave it all zeros. */
  get zeros() {
    if (this.scratch.length < this.all.length) this.scratch = new Int32Array(2 * this.all.length);
    return this.scratch;
  }

  /** Groups are too many to be part of a kind, and so are numbered apart. */
  readonly groupColumn: Column = { name: "group", of: (it) => entry(this.groups, it.group, () => this.groups.size) };

  numberOf(it: DrawnCase) {
    const { sampleId, stratum, fromQueue, example, scope, worker, gold, verdicts } = it;
    // No name is empty or holds a NUL, so these keys cannot collide.
    let key = `${sampleId} ${stratum} ${fromQueue} ${example} ${gold?.state} ${gold?.groundTruth} ${gold?.importId}`;
    key += `${gold?.sealed ? " sealed" : ""}\0${it.class ?? ""}\0${scope ?? ""}\0${worker ?? ""}`;
    for (const judge in verdicts) key += `\0${judge} ${verdicts[judge]!.outcome}`;
    return entry(this.numbers, key, () => this.all.push(it) - 1);
  }
}

/**
 * Drawn cases in the order of the drift replay, by column. Visiting 20,000 objects takes milliseconds, and a
 * calibration would do so some fifty times; reading an array of their kinds takes microseconds. It never changes.
 */
export class CaseTable {
  private repeated?: RepeatedGroups;
  private readonly byJudge = new Map<string, CaseTable>();

  private constructor(
    readonly cases: DrawnCase[] = [],
    private readonly known = new Kinds(),
    /** For each row, its place in `kinds`. */
    readonly kindAt = new Int32Array(),
    private readonly columns = new Map<string, { column: Column; values: Float64Array }>(),
  ) {}

  /** The table of these cases. It is made once, so they must not change afterwards. */
  static of(cases: DrawnCase[]): CaseTable {
    return entry(tables, cases, () => new CaseTable().with(cases));
  }

  get kinds() {
    return this.known.all;
  }

  get zeroForEachKind() {
    return this.known.zeros;
  }

  values(column: Column): Float64Array {
    return entry(this.columns, column.name, () => ({ column, values: new Float64Array(this.cases.map(column.of)) }))
      .values;
  }

  get repeatedGroups(): RepeatedGroups {
    if (this.repeated) return this.repeated;
    const groups = this.values(this.known.groupColumn);
    const [sizes, numbers] = [new Int32Array(this.known.groups.size), new Int32Array(this.known.groups.size)];
    const groupAt = new Int32Array(groups.length);
    let count = 0;
    for (let row = 0; row < groups.length; row++) if (++sizes[groups[row]!]! === 2) numbers[groups[row]!] = ++count;
    for (let row = 0; count && row < groups.length; row++) groupAt[row] = numbers[groups[row]!]!;
    return (this.repeated = { count, groupAt });
  }

  /**
   * The same rows, where kinds that agree on stratum, this judge's verdict and the gold's `state`, `groundTruth` and
   * `sealed` are one. Many classes, workers or judges make nearly every case a kind of its own, and these stay few. No
   * other field of such a kind may be read.
   */
  forJudge(judge: string): CaseTable {
    if (this.kinds.length < MANY_KINDS) return this;
    return entry(this.byJudge, judge, () => {
      const first = new Map<string, number>();
      const merged = this.kinds.map(({ sampleId, stratum, gold, verdicts }, number) =>
        entry(
          first,
          `${sampleId} ${stratum} ${gold?.state} ${gold?.groundTruth} ${!gold?.sealed} ${verdicts[judge]?.outcome}`,
          () => number,
        ),
      );
      const kindAt = this.kindAt.map((number) => merged[number]!);
      const table = new CaseTable(this.cases, this.known, kindAt, this.columns);
      table.byJudge.set(judge, table);
      return table;
    });
  }

  /** A new table with these cases added or replaced. The other rows are copied without being read. */
  with(changed: DrawnCase[]): CaseTable {
    if (!changed.length) return this;
    const { cases } = this;
    const sorted = changed.toSorted(inReplayOrder);
    // The old rows are copied in runs, with one changed case after each but the last.
    const runs: { from: number; to: number; at: number }[] = [];
    let [from, at] = [0, 0];
    for (const it of sorted) {
      const to = firstWhere(cases.length, (row) => inReplayOrder(cases[row]!, it) >= 0);
      runs.push({ from, to, at });
      at += to - from + 1;
      from = to < cases.length && inReplayOrder(cases[to]!, it) === 0 ? to + 1 : to;
    }
    runs.push({ from, to: cases.length, at });
    const length = at + cases.length - from;
    const rowOf = (index: number) => runs[index + 1]!.at - 1;

    const merged = new Array<DrawnCase>(length);
    for (const { from, to, at } of runs) for (let row = from; row < to; row++) merged[at + row - from] = cases[row]!;
    sorted.forEach((it, index) => (merged[rowOf(index)] = it));
    function merge<List extends Int32Array | Float64Array>(old: List, into: List, of: Column["of"]) {
      for (const { from, to, at } of runs) if (to > from) into.set(old.subarray(from, to), at);
      sorted.forEach((it, index) => (into[rowOf(index)] = of(it)));
      return into;
    }
    const columns = new Map(this.columns);
    for (const [name, { column, values }] of this.columns) {
      columns.set(name, { column, values: merge(values, new Float64Array(length), column.of) });
    }
    const kindAt = merge(this.kindAt, new Int32Array(length), (it) => this.known.numberOf(it));
    const table = new CaseTable(merged, this.known, kindAt, columns);
    tables.set(merged, table);
    return table;
  }
}

const tables = new WeakMap<DrawnCase[], CaseTable>();
