import { hash } from "node:crypto";

/** Each slot: two words of the id's hash, one of the content's, and the row. Row 0 marks a free slot. */
const SLOT = 4;
const SHARDS = 256;

export const fingerprint = (text: string) => parseInt(hash("sha1", text).slice(0, 8), 16);

/**
 * The ids that a file has used so far, at about 30 bytes each where a Map would take 150. Its shards grow one at a
 * time, so that growing never doubles the memory in use.
 */
export class SeenIds {
  private readonly shards = Array.from({ length: SHARDS }, () => ({ slots: new Uint32Array(16 * SLOT), used: 0 }));

  has(id: string) {
    const { shard, at } = this.locate(id);
    return shard.slots[at + 3] !== 0;
  }

  /** Remembers a new id, or tells of the row that had it first. */
  meet(id: string, content: number, row: number): { row: number; same: boolean } | undefined {
    const { shard, at, high, low } = this.locate(id);
    const { slots } = shard;
    if (slots[at + 3]) return { row: slots[at + 3]!, same: slots[at + 2] === content };
    slots.set([high, low, content, Math.max(row, 1)], at);
    if (++shard.used * SLOT > slots.length * 0.8) shard.slots = grown(slots);
    return undefined;
  }

  private locate(id: string) {
    const digest = hash("sha1", id);
    const [high, low] = [parseInt(digest.slice(0, 8), 16), parseInt(digest.slice(8, 16), 16)];
    const shard = this.shards[parseInt(digest.slice(16, 18), 16)]!;
    return { shard, high, low, at: probe(shard.slots, high, low) };
  }
}

function probe(slots: Uint32Array, high: number, low: number) {
  let at = (low % (slots.length / SLOT)) * SLOT;
  while (slots[at + 3] && (slots[at] !== high || slots[at + 1] !== low)) at = (at + SLOT) % slots.length;
  return at;
}

function grown(slots: Uint32Array) {
  const larger = new Uint32Array(Math.ceil((slots.length / SLOT) * 1.5) * SLOT);
  for (let at = 0; at < slots.length; at += SLOT) {
    if (slots[at + 3]) larger.set(slots.subarray(at, at + SLOT), probe(larger, slots[at]!, slots[at + 1]!));
  }
  return larger;
}
