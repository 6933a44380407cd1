import pg from "pg";

export type Cell = string | number | boolean | Date | null | undefined;

const { INT4, FLOAT8, BOOL, TIMESTAMPTZ, TEXT, BYTEA } = pg.types.builtins;
const POSTGRES_EPOCH = Date.UTC(2000, 0, 1);
const WORD = 2 ** 32;

/** `write` gives the offset at which the cell ends. */
type Codec = { oid: number; size(cell: never): number; write(out: Buffer, cell: never, at: number): number };

const CODECS = {
  int: { oid: INT4, size: () => 4, write: (out, cell: number, at) => out.writeInt32BE(cell, at) },
  float8: { oid: FLOAT8, size: () => 8, write: (out, cell: number, at) => out.writeDoubleBE(cell, at) },
  bool: { oid: BOOL, size: () => 1, write: (out, cell: boolean, at) => out.writeUInt8(Number(cell), at) },
  timestamptz: { oid: TIMESTAMPTZ, size: () => 8, write: writeTime },
  text: { oid: TEXT, size: Buffer.byteLength, write: (out, cell: string, at) => at + out.write(cell, at) },
  bytea: {
    oid: BYTEA,
    size: (hex: string) => hex.length / 2,
    write: (out, hex: string, at) => at + out.write(hex, at, "hex"),
  },
} satisfies Record<string, Codec>;

/** Microseconds in 64 bits, which are more than a double holds and slow to make as a bigint. */
function writeTime(out: Buffer, time: Date, at: number) {
  const ms = time.getTime() - POSTGRES_EPOCH;
  const high = Math.floor(ms / WORD);
  const low = (ms - high * WORD) * 1000;
  return out.writeUInt32BE(low % WORD, out.writeInt32BE(high * 1000 + Math.floor(low / WORD), at));
}

export const isBinary = (type: string): type is keyof typeof CODECS => type in CODECS;

/** An array parameter as PostgreSQL's `array_recv` reads it. Nothing needs escaping here, or parsing there. */
export function binaryArray(cells: readonly Cell[], type: keyof typeof CODECS): Buffer {
  const { oid, size, write }: Codec = CODECS[type];
  const [dimensions, hasNulls, firstIndex] = [1, 1, 1];
  const header = [dimensions, hasNulls, oid, cells.length, firstIndex];
  let total = 4 * (header.length + cells.length);
  cells.forEach((cell) => (total += cell == null ? 0 : size(cell as never)));
  const out = Buffer.allocUnsafe(total);
  let at = header.reduce((offset, word) => out.writeInt32BE(word, offset), 0);
  for (const cell of cells) {
    const end = cell == null ? at + 4 : write(out, cell as never, at + 4);
    out.writeInt32BE(cell == null ? -1 : end - at - 4, at);
    at = end;
  }
  return out;
}
