import { entry } from "@/lib/collections";
import type { DrawnCase, Kind } from "./evidence";

/** A number for each case, under a name that says which. */
export type Column = { name: string; of(it: DrawnCase): number };

const inReplayOrder = (a: DrawnCase, b: DrawnCase) =>
  a.order === b.order ? a.sampleId - b.sampleId || a.caseId - b.caseId : a.order < b.order ? -1 : 1;

/** The kinds met so far, each as the first case that was of it. A table shares them with those made from it. */
class Kinds {
  readonly all: Kind[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(it: DrawnCase) {
    const { sampleId, stratum, inTurn, example, scope, worker, gold, verdicts } = it;
    // No name is empty or holds a NUL.
    let key = `${sampleId} ${stratum} ${inTurn} ${example} ${gold?.state} ${gold?.groundTruth} ${gold?.importId}`;
    key += `\0${it.class ?? ""}\0${scope ?? ""}\0${worker ?? ""}`;
    for (const judge in verdicts) key += `\0${judge} ${verdicts[judge]!.outcome}`;
    return entry(this.numbers, key, () => this.all.push(it) - 1);
  }
}

/**
 * Drawn cases in the order of the drift replay, by column. Visiting 20,000 objects takes milliseconds, and a
 * calibration would do so some fifty times; reading an array of their kinds takes microseconds. It never changes.
 */
export class CaseTable {
  private constructor(
    readonly cases: DrawnCase[] = [],
    private readonly known = new Kinds(),
    /** For each row, its place in `kinds`. */
    readonly kindAt = new Int32Array(),
    private readonly columns = new Map<string, { column: Column; values: Float64Array }>(),
  ) {
    tables.set(cases, this);
  }

  /** The table of these cases. It is made once, so they must not change afterwards. */
  static of(cases: DrawnCase[]): CaseTable {
    return entry(tables, cases, () => new CaseTable().with(cases));
  }

  get kinds() {
    return this.known.all;
  }

  values(column: Column): Float64Array {
    return entry(this.columns, column.name, () => ({ column, values: new Float64Array(this.cases.map(column.of)) }))
      .values;
  }

  /** With these cases added, or put in place of their earlier selves. It visits none of the others. */
  with(changed: DrawnCase[]): CaseTable {
    if (!changed.length) return this;
    const { cases } = this;
    const places = changed.toSorted(inReplayOrder).map((it) => {
      const row = firstWhere(cases.length, (at) => inReplayOrder(cases[at]!, it) >= 0);
      return { it, row, replaces: row < cases.length && inReplayOrder(cases[row]!, it) === 0 };
    });
    const length = cases.length + places.filter(({ replaces }) => !replaces).length;
    function merge<Value, List>(
      from: ArrayLike<Value>,
      into: List & Record<number, Value>,
      of: (it: DrawnCase) => Value,
    ) {
      const slots: Record<number, Value> = into;
      let [read, written] = [0, 0];
      for (const { it, row, replaces } of places) {
        while (read < row) slots[written++] = from[read++]!;
        slots[written++] = of(it);
        read += Number(replaces);
      }
      while (read < from.length) slots[written++] = from[read++]!;
      return into;
    }
    const columns = [...this.columns].map(
      ([name, { column, values }]) => [name, { column, values: merge(values, new Float64Array(length), column.of) }] as const,
    );
    return new CaseTable(
      merge(cases, new Array<DrawnCase>(length), (it) => it),
      this.known,
      merge(this.kindAt, new Int32Array(length), (it) => this.known.numberOf(it)),
      new Map(columns),
    );
  }
}

const tables = new WeakMap<DrawnCase[], CaseTable>();

/** The first index under `length` that passes a test which all later ones pass too, or else `length`. */
export function firstWhere(length: number, test: (index: number) => boolean) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
