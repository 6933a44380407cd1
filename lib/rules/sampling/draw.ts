import { groupBy, Lowest } from "@/lib/common/collections";
import { sum } from "@/lib/stats";
import type { Frame } from "../calibration/frame";
import { allocate } from "./allocate";
import { ranksOf, shuffled } from "./ranks";

export type DrawRequest = {
  size: number;
  /** The judges to stratify on. The frame must be split by them. */
  by: string[];
  failShare?: number;
  rankKey: Uint8Array;
  /** Counts from 1. Each round has its own shuffle. */
  round: number;
  /** False for a case that was drawn already, or cannot be labelled. */
  isFree: (id: number) => boolean;
  /** The strata that have a label, or one on its way. */
  served: Set<number>;
  /** Limits the draw to some strata. */
  within?: (stratum: number) => boolean;
};

/**
 * The next cases of a sample, in the order in which to label them: the lowest ranks that are still free, shared out
 * among the judges' verdicts. A stratum with no label gets one, even beyond `size`, or the sample could not count.
 */
export function draw(frame: Frame, request: DrawRequest): number[] {
  const { size, by, failShare, rankKey, round, isFree, served, within = () => true } = request;
  const ranks = ranksOf(frame.ids, rankKey);
  // No stratum gives more than `size` cases, plus the one that a stratum with no label always gets.
  const free = frame.strata.map(() => ({ count: 0, next: new Lowest(size + 1, (index: number) => ranks[index]!) }));
  frame.ids.forEach((id, index) => {
    if (!isFree(id)) return;
    const own = free[frame.stratumOf[index]!]!;
    own.count++;
    own.next.offer(index);
  });
  const owed = (stratum: number) => (served.has(stratum) ? [] : free[stratum]!.next.items.slice(0, 1));

  const strata = [...frame.strata.keys()];
  const sidesOf = (stratum: number) => by.map((judge) => frame.strata[stratum]!.verdicts[judge]!);
  const groups = [...groupBy(strata.filter(within), (stratum) => sidesOf(stratum).join()).values()].map((members) => {
    const cases = members.flatMap((stratum) => free[stratum]!.next.items);
    const room = sum(members, (stratum) => free[stratum]!.count);
    const first = new Set(members.flatMap(owed));
    const population = sum(members, (stratum) => frame.strata[stratum]!.size);
    return { sides: sidesOf(members[0]!), size: population, room, least: first.size, cases, first };
  });
  const outside = strata.filter((stratum) => !within(stratum)).flatMap(owed);
  const counts = allocate(groups, size - outside.length, failShare);
  const picked = groups.flatMap(({ cases, first }, at) => {
    const others = cases.filter((index) => !first.has(index)).sort((a, b) => ranks[a]! - ranks[b]!);
    return [...first, ...others.slice(0, Math.max(0, counts[at]! - first.size))];
  });
  return shuffled(
    [...picked, ...outside].map((index) => frame.ids[index]!),
    rankKey,
    round,
  );
}
