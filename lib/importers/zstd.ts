import { Decompress } from "fzstd";
import { ROW_BYTES } from "./row";

/** Unpacks zstd frames that should come to `size` bytes, and stops as soon as they pass that. */
export function unpackZstd(packed: Buffer, size: number): Uint8Array[] {
  const blocks: Uint8Array[] = [];
  let total = 0;
  for (const frame of frames(packed, Math.max(size, ROW_BYTES))) {
    new Decompress((block) => {
      if ((total += block.length) > size) throw new Error("a member unpacks to more than it declares");
      blocks.push(block);
    }).push(frame, true);
  }
  return blocks;
}

const MAGIC = 0xfd2fb528;

/** The decoder allocates whatever window a frame asks for, so each frame's header is read first (RFC 8878, 3.1.1). */
function* frames(data: Buffer, mostWindow: number): Generator<Buffer> {
  for (let start = 0; start < data.length;) {
    if (data.readUInt32LE(start) !== MAGIC) throw new Error("a member is not zstd");
    const flags = data.readUInt8(start + 4);
    const single = Boolean(flags & 0x20);
    const sizeAt = start + (single ? 5 : 6) + [0, 1, 2, 4][flags & 3]!;
    const sizeBytes = [single ? 1 : 0, 2, 4, 8][flags >> 6]!;
    const declared = data.subarray(sizeAt, sizeAt + sizeBytes).reduceRight((sum, byte) => sum * 256 + byte, 0);
    const window = single ? declared : 2 ** (10 + (data.readUInt8(start + 5) >> 3));
    if (window > mostWindow) throw new Error("a member asks for more than 32 MB to unpack");
    let at = sizeAt + sizeBytes;
    for (let last = false; !last;) {
      const header = data.readUIntLE(at, 3);
      const isRun = ((header >> 1) & 3) === 1;
      last = Boolean(header & 1);
      at += 3 + (isRun ? 1 : header >> 3);
    }
    const end = at + (flags & 4 ? 4 : 0);
    yield data.subarray(start, end);
    start = end;
  }
}
