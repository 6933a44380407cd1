import { createCipheriv, hash } from "node:crypto";

/** Repeatable numbers in [0, 1), for simulated data. */
export function seededRandom(seed: string | number): () => number {
  const stream = createCipheriv("aes-256-ctr", hash("sha256", String(seed), "buffer"), Buffer.alloc(16));
  let block = Buffer.alloc(0);
  let at = 0;
  return () => {
    if (at === block.length) [block, at] = [stream.update(Buffer.alloc(4096)), 0];
    return block.readUInt32LE((at += 4) - 4) / 2 ** 32;
  };
}
