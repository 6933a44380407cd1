import { sum } from "@/lib/stats";
import type { Side } from "../calibration/frame";

const DEFAULT_FAIL_SHARE = 0.25;

/** Cases that the chosen judges treated alike. Between `least` and `room` of them are to be drawn. */
export type Group = { sides: Side[]; size: number; least: number; room: number };

/** With two judges, where they agree neither can be the better, so most labels go where they differ. */
const PAIR_SHARES: Record<string, number> = {
  "fail pass": 0.35,
  "pass fail": 0.35,
  "fail fail": 0.2,
  "pass pass": 0.1,
};

/** How many of `count` draws each group gets. What a full group cannot take goes to the others. */
export function allocate(groups: Group[], count: number, failShare = DEFAULT_FAIL_SHARE): number[] {
  const isUndecided = (group: Group) => group.sides.includes("none");
  const undecided = sum(groups.filter(isUndecided), ({ size }) => size);
  const total = sum(groups, ({ size }) => size);
  const shares = groups.map((group) => {
    if (!group.sides.length || isUndecided(group)) return group.size / total;
    const share = PAIR_SHARES[group.sides.join(" ")] ?? (group.sides[0] === "fail" ? failShare : 1 - failShare);
    return share * (1 - undecided / total);
  });

  // Each draw goes to the group that is furthest behind its share (Sainte-Laguë).
  const counts = groups.map(({ least }) => least);
  const claim = (at: number) => (counts[at]! < groups[at]!.room ? shares[at]! / (counts[at]! + 0.5) : -1);
  const wanted = Math.min(
    count,
    sum(groups, ({ room }) => room),
  );
  for (let given = sum(groups, ({ least }) => least); given < wanted; given++) {
    counts[counts.reduce((best, _, at) => (claim(at) > claim(best) ? at : best), 0)]!++;
  }
  return counts;
}
