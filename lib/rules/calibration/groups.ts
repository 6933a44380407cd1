import type { GroupSums } from "@/lib/stats";
import type { Cases } from "./cases";

export type Grouped = {
  group: string | null;
  scenario: string | null;
  inputDigest: string | null;
  subjectDigest: string;
};

/**
 * Names the cases that are not independent of this one: its `group`, else its scenario, else its input. Without
 * `byInput`, and for a case that was erased before its input's digest was kept, input and output stand in for the input.
 */
export function groupOf({ group, scenario, inputDigest, subjectDigest }: Grouped, byInput: boolean): string {
  if (group !== null) return `group ${group}`;
  if (scenario !== null) return `scenario ${scenario}`;
  return byInput && inputDigest !== null ? inputDigest : subjectDigest;
}

// The four numbers that are kept for each group.
const [SIZE, TOTAL, HAS_HIT, HAS_MISS, FIELDS] = [0, 1, 2, 3, 4];

/** Keeps the sums behind a design effect up to date as cases of one table are added, at a fixed cost for each. */
export class GroupCounter {
  private readonly sums = { groups: 0, cases: 0, total: 0, squares: 0, mm: 0, hm: 0, hh: 0, withHit: 0, withMiss: 0 };
  private known?: Int32Array;

  /** A value of 1 is a hit, and one of `miss` is a miss. */
  constructor(private readonly miss: number) {}

  /** `values` has one whole number for each case, or NaN for a case that does not count. */
  add(cases: Cases, values: Float64Array) {
    const { sums, miss } = this;
    const { count, groupAt } = cases.repeatedGroups();
    const known = (this.known ??= new Int32Array((count + 1) * FIELDS));
    for (let at = 0; at < values.length; at++) {
      const value = values[at]!;
      if (Number.isNaN(value)) continue;
      const own = groupAt[at]! * FIELDS;
      const size = known[own + SIZE]!;
      const total = known[own + TOTAL]!;
      if (size === 0) sums.groups++;
      sums.cases++;
      sums.total += value;
      sums.squares += value * value;
      sums.mm += 2 * size + 1;
      sums.hm += total + value * (size + 1);
      sums.hh += value * (2 * total + value);
      if (value === 1 && !known[own + HAS_HIT]) sums.withHit++;
      if (value === miss && !known[own + HAS_MISS]) sums.withMiss++;
      // Group 0 stands for every case that is alone in its group, so it stays empty.
      if (own === 0) continue;
      known[own + SIZE] = size + 1;
      known[own + TOTAL] = total + value;
      if (value === 1) known[own + HAS_HIT] = 1;
      if (value === miss) known[own + HAS_MISS] = 1;
    }
  }

  /** Undefined while no two of the cases share a group. */
  get result(): GroupSums | undefined {
    return this.sums.groups < this.sums.cases ? { ...this.sums } : undefined;
  }
}
