import type { z } from "zod";
import { firstWhere } from "@/lib/common/binary-search";
import type { stratumSchema } from "@/lib/schemas/stored";

export type Stratum = z.infer<typeof stratumSchema>;

/** A judge's verdict as far as sampling cares. `none` is an abstention or an error. */
export type Side = Stratum["verdicts"][string];

/** The cases of a sample, in ascending order of id, and the stratum of each. */
export type Frame = { ids: Int32Array; stratumOf: Int32Array; strata: Stratum[] };

export const frameOf = (ids: Int32Array): Frame => ({
  ids,
  stratumOf: new Int32Array(ids.length),
  strata: [{ size: ids.length, verdicts: {} }],
});

/** Where a case stands in an ascending list, or -1. */
export function indexOf(ids: Int32Array, id: number): number {
  const index = firstWhere(ids.length, (at) => ids[at]! >= id);
  return ids[index] === id ? index : -1;
}

export const has = (ids: Int32Array, id: number) => indexOf(ids, id) >= 0;

export const stratumOfCase = (frame: Frame, id: number) => frame.stratumOf[indexOf(frame.ids, id)]!;

/**
 * Splits each stratum into parts. Whatever a draw depended on must become a split, so that the cases drawn within each
 * stratum stay a simple random sample of it, however many draws of whatever kind it has been through.
 */
export function split<Part>(
  { ids, stratumOf, strata }: Frame,
  partOf: (id: number, index: number) => Part,
  verdictsOf: (part: Part) => Stratum["verdicts"] = () => ({}),
): Frame {
  const next: Frame = { ids, stratumOf: new Int32Array(ids.length), strata: [] };
  const children = strata.map(() => new Map<Part, number>());
  for (let index = 0; index < ids.length; index++) {
    const [parent, part] = [stratumOf[index]!, partOf(ids[index]!, index)];
    let child = children[parent]!.get(part);
    if (child === undefined) {
      child = next.strata.push({ size: 0, verdicts: { ...strata[parent]!.verdicts, ...verdictsOf(part) } }) - 1;
      children[parent]!.set(part, child);
    }
    next.stratumOf[index] = child;
    next.strata[child]!.size++;
  }
  return next;
}

export const isSplitBy = (frame: Frame, judge: string) => frame.strata.every(({ verdicts }) => judge in verdicts);

/** `sides` is in the order of the frame's cases. */
export const splitByJudge = (frame: Frame, judge: string, sides: readonly Side[]) =>
  split(
    frame,
    (_, index) => sides[index]!,
    (side) => ({ [judge]: side }),
  );
