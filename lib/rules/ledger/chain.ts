import { sha256 } from "@/lib/common/digest";

/** What the first entry takes for the hash before it. */
export const GENESIS = "0".repeat(64);

export const chainHash = (prevHash: string, body: string) => sha256(prevHash + body);

export type Link = { seq: number; prevHash: string; hash: string; body: string };

/** Why an entry does not follow the one before it, or null if it does. The first follows `{ seq: 0, hash: GENESIS }`. */
export function linkFault(previous: Pick<Link, "seq" | "hash">, { seq, prevHash, hash, body }: Link): string | null {
  if (seq !== previous.seq + 1) return `Entry ${previous.seq + 1} is missing: the next one is entry ${seq}.`;
  if (prevHash !== previous.hash) return `Entry ${seq} does not carry the hash of the entry before it.`;
  return hash === chainHash(prevHash, body) ? null : `Entry ${seq} does not match its hash.`;
}
