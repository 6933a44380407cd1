import { createCipheriv } from "node:crypto";

const BLOCK = 16;
const BATCH = 65_536;

/**
 * A fixed random rank for each case: its id, encrypted with the task's secret key. No sender can predict one, and none
 * needs storing. Another `round` gives an unrelated order.
 */
export function ranksOf(ids: ArrayLike<number>, key: Uint8Array, round = 0): Float64Array {
  const cipher = createCipheriv("aes-128-ecb", key, null).setAutoPadding(false);
  const ranks = new Float64Array(ids.length);
  for (let start = 0; start < ids.length; start += BATCH) {
    const count = Math.min(BATCH, ids.length - start);
    const blocks = new Int32Array(count * (BLOCK / 4));
    for (let at = 0; at < count; at++) [blocks[at * 4], blocks[at * 4 + 1]] = [ids[start + at]!, round];
    const encrypted = cipher.update(blocks);
    for (let at = 0; at < count; at++) ranks[start + at] = encrypted.readUIntLE(at * BLOCK, 6);
  }
  return ranks;
}

export function shuffled(ids: number[], key: Uint8Array, round: number): number[] {
  const ranks = ranksOf(ids, key, round);
  return [...ids.keys()].sort((a, b) => ranks[a]! - ranks[b]!).map((at) => ids[at]!);
}
