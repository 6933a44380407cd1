import { firstWhere } from "@/lib/common/binary-search";
import { entry, groupBy } from "@/lib/common/collections";
import { sum } from "@/lib/stats";
import { dayOf, type DrawnCase, type GoldCase, type KindOf } from "./calibration-data";
import { CaseTable, type Column, type RepeatedGroups } from "./case-table";

/** How many cases there are of one kind, and its number in the table. */
type KindCount<It extends DrawnCase> = { kind: KindOf<It>; number: number; count: number };

/**
 * Some of a table's cases, in the order of the drift replay. Iterating, `map`, `filter` and `groupBy` visit each case. The
 * rest ask once for each kind of case, or read one column, and so stay quick however many labels there are.
 */
export class Cases<It extends DrawnCase = GoldCase> {
  private constructor(
    private readonly table: CaseTable,
    private readonly rows: Int32Array,
    private counted?: KindCount<It>[],
  ) {}

  static of<It extends DrawnCase>(cases: It[]): Cases<It> {
    const rows = new Int32Array(cases.length);
    for (let row = 0; row < rows.length; row++) rows[row] = row;
    return new Cases(CaseTable.of(cases), rows);
  }

  /** The cases of all these parts of one table. */
  static union<It extends DrawnCase>(parts: Cases<It>[]): Cases<It> {
    const [first, ...others] = parts.filter(({ length }) => length);
    if (!others.length) return first ?? Cases.of<It>([]);
    const isIn = new Uint8Array(first!.table.cases.length);
    for (const { rows } of parts) for (let at = 0; at < rows.length; at++) isIn[rows[at]!] = 1;
    const rows = new Int32Array(isIn.length);
    let length = 0;
    for (let row = 0; row < isIn.length; row++) if (isIn[row]) rows[length++] = row;
    return new Cases(first!.table, rows.subarray(0, length));
  }

  get length() {
    return this.rows.length;
  }

  at(index: number) {
    return this.table.cases[this.rows.at(index)!] as It | undefined;
  }

  *[Symbol.iterator]() {
    for (const row of this.rows) yield this.table.cases[row] as It;
  }

  map<Value>(valueOf: (it: It) => Value) {
    return Array.from(this, valueOf);
  }

  filter(test: (it: It) => boolean) {
    return this.select((row) => test(this.table.cases[row] as It));
  }

  groupBy<Key>(keyOf: (it: It) => Key) {
    return this.split((row) => keyOf(this.table.cases[row] as It));
  }

  /** The same cases, to be counted only by stratum, gold and this judge's verdict: see `CaseTable.forJudge`. */
  forJudge(judge: string): Cases<It> {
    const table = this.table.forJudge(judge);
    return table === this.table ? this : new Cases(table, this.rows);
  }

  /** The same cases, to be counted only by stratum and gold. No judge's key is empty. */
  forGold() {
    return this.forJudge("");
  }

  kindCounts(): KindCount<It>[] {
    if (this.counted) return this.counted;
    const [{ kindAt, kinds }, { rows }] = [this.table, this];
    const counts = this.table.zeroForEachKind;
    const met: number[] = [];
    for (let at = 0; at < rows.length; at++) if (counts[kindAt[rows[at]!]!]!++ === 0) met.push(kindAt[rows[at]!]!);
    this.counted = met.map((number) => ({ kind: kinds[number] as KindOf<It>, number, count: counts[number]! }));
    for (const number of met) counts[number] = 0;
    return this.counted;
  }

  count(test: (kind: KindOf<It>) => boolean) {
    return sum(this.kindCounts(), ({ kind, count }) => (test(kind) ? count : 0));
  }

  where(test: (kind: KindOf<It>) => boolean): Cases<It> {
    const kept = this.kindCounts().filter(({ kind }) => test(kind));
    if (kept.length === this.kindCounts().length) return this;
    const [{ kindAt, zeroForEachKind: isKept }, { rows }] = [this.table, this];
    const own = new Int32Array(sum(kept, ({ count }) => count));
    for (const { number } of kept) isKept[number] = 1;
    for (let at = 0, length = 0; at < rows.length; at++) if (isKept[kindAt[rows[at]!]!]) own[length++] = rows[at]!;
    for (const { number } of kept) isKept[number] = 0;
    return new Cases(this.table, own, kept);
  }

  groupByKind<Key>(keyOf: (kind: KindOf<It>) => Key): Map<Key, Cases<It>> {
    const groups = [...groupBy(this.kindCounts(), ({ kind }) => keyOf(kind))];
    if (groups.length === 1) return new Map([[groups[0]![0], this]]);
    const [{ kindAt, zeroForEachKind: groupOf }, { rows }] = [this.table, this];
    // A counting sort: each group has its stretch of one array, and `ends` moves along it.
    const sorted = new Int32Array(rows.length);
    const ends = new Int32Array(groups.length);
    let start = 0;
    const parts = groups.map(([key, kindCounts], group) => {
      for (const { number } of kindCounts) groupOf[number] = group;
      ends[group] = start;
      const own = sorted.subarray(start, (start += sum(kindCounts, ({ count }) => count)));
      return [key, new Cases(this.table, own, kindCounts)] as const;
    });
    for (let at = 0; at < rows.length; at++) sorted[ends[groupOf[kindAt[rows[at]!]!]!]!++] = rows[at]!;
    for (const { number } of this.kindCounts()) groupOf[number] = 0;
    return new Map(parts);
  }

  /** A number for each case, in order, that follows from its kind. */
  mapKinds(valueOf: (kind: KindOf<It>) => number) {
    const kindCounts = this.kindCounts();
    const ofKind = kindCounts.map(({ kind }) => valueOf(kind));
    const [{ kindAt, zeroForEachKind: placeOf }, { rows }] = [this.table, this];
    const values = new Float64Array(rows.length);
    kindCounts.forEach(({ number }, place) => (placeOf[number] = place));
    for (let at = 0; at < rows.length; at++) values[at] = ofKind[placeOf[kindAt[rows[at]!]!]!]!;
    for (const { number } of kindCounts) placeOf[number] = 0;
    return values;
  }

  values(column: Column) {
    const [all, { rows }] = [this.table.values(column), this];
    const values = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) values[at] = all[rows[at]!]!;
    return values;
  }

  /** False if every case of the table is alone in its group, so that there is nothing to allow for. */
  get mayShareGroups() {
    return this.table.repeatedGroups.count > 0;
  }

  /** With the group of each case, in order. */
  repeatedGroups(): RepeatedGroups {
    const [{ count, groupAt: all }, { rows }] = [this.table.repeatedGroups, this];
    const groupAt = new Int32Array(rows.length);
    for (let at = 0; at < rows.length; at++) groupAt[at] = all[rows[at]!]!;
    return { count, groupAt };
  }

  /** For each case in order, 1 over the number of these cases in its group. In a CUSUM a group so takes one step. */
  groupShares() {
    const shares = new Float64Array(this.length).fill(1);
    if (!this.mayShareGroups) return shares;
    const { count, groupAt } = this.repeatedGroups();
    const sizes = new Int32Array(count + 1);
    for (let at = 0; at < groupAt.length; at++) sizes[groupAt[at]!]!++;
    for (let at = 0; at < groupAt.length; at++) if (groupAt[at]) shares[at] = 1 / sizes[groupAt[at]!]!;
    return shares;
  }

  countGroups() {
    const { groupAt } = this.repeatedGroups();
    return groupAt.filter((group) => group === 0).length + new Set(groupAt.filter((group) => group > 0)).size;
  }

  /** The last `count` in the order of the replay. */
  last(count: number) {
    return count >= this.length ? this : new Cases<It>(this.table, this.rows.subarray(this.length - count));
  }

  whereValue(column: Column, test: (value: number) => boolean) {
    const values = this.table.values(column);
    return this.select((row) => test(values[row]!));
  }

  groupByValue<Key>(column: Column, keyOf: (value: number) => Key) {
    const values = this.table.values(column);
    return this.split((row) => keyOf(values[row]!));
  }

  /** Those whose `order` is greater than `after`, and not than `until`. */
  between(after: string, until?: string) {
    if (!after && until === undefined) return this;
    const past = (order: string) => firstWhere(this.length, (at) => this.at(at)!.order > order);
    const [from, to] = [past(after), until === undefined ? this.length : past(until)];
    return to - from === this.length ? this : new Cases<It>(this.table, this.rows.subarray(from, to));
  }

  before(order: string) {
    const end = firstWhere(this.length, (at) => this.at(at)!.order >= order);
    return new Cases<It>(this.table, this.rows.subarray(0, end));
  }

  /** The cases of each day that has any. */
  *days(): Generator<[day: string, cases: Cases<It>]> {
    for (let rest = this as Cases<It>; rest.length;) {
      const day = dayOf(rest.at(0)!.order);
      const own = rest.between("", endOfDay(day));
      yield [day, own];
      rest = new Cases(this.table, rest.rows.subarray(own.length));
    }
  }

  private select(test: (row: number) => boolean): Cases<It> {
    const { rows } = this;
    const kept = new Int32Array(rows.length);
    let length = 0;
    for (let at = 0; at < rows.length; at++) if (test(rows[at]!)) kept[length++] = rows[at]!;
    return length === rows.length ? this : new Cases(this.table, kept.subarray(0, length));
  }

  private split<Key>(keyAt: (row: number) => Key): Map<Key, Cases<It>> {
    const { rows } = this;
    const groups = new Map<Key, number[]>();
    let lastKey: Key | undefined, group: number[] | undefined;
    for (let at = 0; at < rows.length; at++) {
      const key = keyAt(rows[at]!);
      if (!group || key !== lastKey) group = entry(groups, (lastKey = key), newList);
      group.push(rows[at]!);
    }
    if (groups.size === 1) return new Map([[lastKey as Key, this]]);
    return new Map([...groups].map(([key, own]) => [key, new Cases(this.table, new Int32Array(own))]));
  }
}

const newList = (): number[] => [];

export const NO_CASES = Cases.of<GoldCase>([]);

/** Sorts after the `order` of every case of that day, and before the next day's. */
export const endOfDay = (day: string) => `${day} ~`;
