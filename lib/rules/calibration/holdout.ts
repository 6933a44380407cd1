import { sha256 } from "@/lib/common/digest";
import type { Slice } from "@/lib/schemas/dashboard";

/** What keys the hash, so that the same groups fall differently in each task. */
type HoldoutKey = { name: string; createdAt: Date };

/** A group's place between 0 and 1. It never changes, so a larger share holds out every group that a smaller one did. */
export const holdoutLot = ({ name, createdAt }: HoldoutKey, group: string) =>
  parseInt(sha256(`${createdAt.getTime()}\0${name}\0${group}`).slice(0, 12), 16) / 2 ** 48;

/** Sealed labels show in totals, overall and by class. A narrower slice could be cut down to one case. */
export const mayTotalSealed = ({ scope, worker, from, to }: Slice) => (scope ?? worker ?? from ?? to) === undefined;

/** `group` is as `groupOf` names it. */
export const isHeldOut = (task: HoldoutKey, group: string, share: number) => holdoutLot(task, group) < share;
