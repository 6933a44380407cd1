import { foldText, hashNgrams, mix, NGRAMS } from "./ngrams";

// Each case has a Bloom filter of the n-grams in its text: a grid of bits, always ROWS tall and as wide as the text
// needs. A block stands the filters of many cases side by side, and is stored row by row. An n-gram falls in the same
// rows of every filter, so a search reads a few rows of a block and learns about all its cases.

const ROW_BITS = 11;
export const ROWS = 2 ** ROW_BITS;
const MAX_WIDTH = 2048;
/** A filter with two bits for each that is set has about 40% of them on. */
const ROOM_PER_BIT = 2;
/** A filter gets a column for so many bytes of text at most, which makes it half their size. */
export const BYTES_PER_COLUMN = 512;

/** The most columns that a case with so many bytes of text may take. */
export const widthLimit = (bytes: number) => Math.min(MAX_WIDTH, Math.ceil(bytes / BYTES_PER_COLUMN + 0.75));

/** One bit of an n-gram. Its low part picks the row, and the rest a column of each filter. */
export type Probe = number;
const probeOf = (hash: number, nth: number): Probe => mix((hash + Math.imul(nth, 0x9e3779b9)) | 0);
export const rowOf = (probe: Probe) => probe & (ROWS - 1);
const columnOf = (probe: Probe, width: number) => Math.imul(probe >>> ROW_BITS, width) >>> (32 - ROW_BITS);

/**
 * The bits that are on for any text that holds this one, those that rule out most first: a long n-gram is the likeliest
 * to be missing. They are shuffled by their hashes, so that the first few cover all parts of a long search.
 */
export function probesFor(text: string): Probe[] {
  const bytes = foldText(text);
  return NGRAMS.flatMap(({ length, bits }) => {
    const hashes = [...hashNgrams(bytes, length).sort()];
    return Array.from({ length: bits }, (_, nth) => hashes.map((hash) => probeOf(hash, nth))).flat();
  });
}

/** Where a case's filter stands in its block. */
export type Filter = { caseId: number; start: number; width: number };

/** False if the case cannot hold the n-gram. `row` is the probe's row of the block. */
export function isOn(row: Uint8Array, probe: Probe, { start, width }: Filter): boolean {
  const column = start + columnOf(probe, width);
  return (row[column >> 3]! & (1 << (column & 7))) !== 0;
}

/** A layout lists each case's id, in four bytes, and its filter's width, in two. */
const ENTRY_BYTES = 6;

export function readLayout(layout: Buffer): Filter[] {
  const filters: Filter[] = [];
  for (let at = 0, start = 0; at < layout.length; at += ENTRY_BYTES) {
    const width = layout.readUInt16LE(at + 4);
    filters.push({ caseId: layout.readInt32LE(at), start, width });
    start += width;
  }
  return filters;
}

export class BlockBuilder {
  private readonly filters: Filter[] = [];
  private readonly rowBytes: number;
  private readonly grid: Uint8Array;
  private columns = 0;

  /** `maxColumns` is the sum of the limits that its cases will be added with. */
  constructor(maxColumns: number) {
    // An odd number of cache lines, or a column's rows would all compete for the same few.
    this.rowBytes = 64 * (Math.ceil(maxColumns / 512) | 1);
    this.grid = new Uint8Array(ROWS * this.rowBytes);
  }

  add(caseId: number, text: string, maxWidth: number): void {
    const bytes = foldText(text);
    const ngrams = NGRAMS.map(({ length, bits }) => ({ bits, hashes: hashNgrams(bytes, length) }));
    const wanted = ROOM_PER_BIT * ngrams.reduce((sum, { bits, hashes }) => sum + bits * hashes.length, 0);
    const filter = { caseId, start: this.columns, width: Math.min(maxWidth, Math.ceil(wanted / ROWS) || 1) };
    for (const { bits, hashes } of ngrams) this.turnOn(filter, hashes, bits);
    this.filters.push(filter);
    this.columns += filter.width;
  }

  private turnOn({ start, width }: Filter, hashes: Int32Array, bits: number) {
    const { grid, rowBytes } = this;
    for (let nth = 0; nth < bits; nth++) {
      for (let at = 0; at < hashes.length; at++) {
        const probe = probeOf(hashes[at]!, nth);
        const column = start + columnOf(probe, width);
        grid[rowOf(probe) * rowBytes + (column >> 3)]! |= 1 << (column & 7);
      }
    }
  }

  finish(): { layout: Buffer; bits: Buffer } {
    const layout = Buffer.alloc(ENTRY_BYTES * this.filters.length);
    this.filters.forEach(({ caseId, width }, at) => {
      layout.writeUInt16LE(width, layout.writeInt32LE(caseId, at * ENTRY_BYTES));
    });
    const used = Math.ceil(this.columns / 8);
    const rows = Array.from({ length: ROWS }, (_, row) => this.grid.subarray(row * this.rowBytes).subarray(0, used));
    return { layout, bits: Buffer.concat(rows) };
  }
}
