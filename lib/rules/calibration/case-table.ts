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
    const said = Object.keys(verdicts).flatMap((judge) => [judge, verdicts[judge]!.outcome]);
    const facts = [sampleId, stratum, inTurn, example, it.class, scope, worker, gold?.state, gold?.groundTruth];
    return entry(this.numbers, JSON.stringify([facts, gold?.importId, said]), () => this.all.push(it) - 1);
  }
}

/**
 * Drawn cases in the order of the drift replay, by column. Visiting 20,000 objects takes milliseconds, and a
 * calibration would do so some fifty times; reading an array of their kinds takes microseconds. It never changes.
 */
export class CaseTable {
  private constructor(
    readonly cases: DrawnCase[],
    private readonly known = new Kinds(),
    /** For each row, its place in `kinds`. */
    readonly kindAt = Int32Array.from(cases, (it) => known.numberOf(it)),
    private readonly columns = new Map<string, { column: Column; values: Float64Array }>(),
  ) {
    tables.set(cases, this);
  }

  /** The table of these cases. It is made once, so they must not change afterwards. */
  static of(cases: DrawnCase[]): CaseTable {
    return entry(tables, cases, () => new CaseTable(cases.toSorted(inReplayOrder)));
  }

  get kinds() {
    return this.known.all;
  }

  values(column: Column): Float64Array {
    return entry(this.columns, column.name, () => ({ column, values: new Float64Array(this.cases.map(column.of)) }))
      .values;
  }

  /** With these cases added, or put in place of their earlier selves. Only adding one reads the others again. */
  with(changed: DrawnCase[]): CaseTable {
    const rows = changed.map((it) => firstWhere(this.cases.length, (row) => inReplayOrder(this.cases[row]!, it) >= 0));
    const isThere = (it: DrawnCase, at: number) => this.cases[rows[at]!] && !inReplayOrder(this.cases[rows[at]!]!, it);
    const patched = <List extends { [row: number]: Value }, Value>(copy: List, of: (it: DrawnCase) => Value) => {
      changed.forEach((it, at) => isThere(it, at) && (copy[rows[at]!] = of(it)));
      return copy;
    };
    const cases = patched(this.cases.slice(), (it) => it);
    const added = changed.filter((it, at) => !isThere(it, at));
    if (added.length) return new CaseTable(cases.concat(added).sort(inReplayOrder));
    const columns = [...this.columns].map(
      ([name, { column, values }]) => [name, { column, values: patched(values.slice(), column.of) }] as const,
    );
    const kindAt = patched(this.kindAt.slice(), (it) => this.known.numberOf(it));
    return new CaseTable(cases, this.known, kindAt, new Map(columns));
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
