import { brotliDecompressSync, crc32, gunzipSync } from "node:zlib";
import type { ColumnMetaData, Compressors } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import { decompressLz4, decompressLz4Raw } from "hyparquet-compressors";
import { snappyUncompressor } from "hysnappy";
import { FileFault } from "./row";
import { unpackZstd } from "./zstd";

/** A row group is decoded whole, so this bounds the memory that a file takes. */
export const GROUP_LIMITS = { bytes: 512 * 2 ** 20, rows: 2 ** 21, values: 2 ** 25 };

export const groupTooLarge = () =>
  new FileFault(
    "A row group of this Parquet file holds more than 512 MB, 2 million rows or 33 million values. Save it with smaller groups, as with to_parquet(row_group_size=10_000).",
  );

/**
 * None of these unpacks a page to more than its header declares. Each row group gets its own: Snappy's WebAssembly
 * memory never shrinks, and a damaged page could take from it the text of another file.
 */
export function newCompressors(): Compressors {
  const unpackSnappy = snappyUncompressor();
  return {
    SNAPPY(packed, size) {
      // The library would pad a page that is shorter than its header says.
      const declared = readVarInt({ view: new DataView(packed.buffer, packed.byteOffset, packed.length), offset: 0 });
      if (declared !== size) throw new Error("a page is not of its stated size");
      return unpackSnappy(packed, size);
    },
    LZ4: decompressLz4,
    GZIP: (packed, size) => gunzipSync(packed, { maxOutputLength: size || 1 }),
    BROTLI: (packed, size) => brotliDecompressSync(packed, { maxOutputLength: size || 1 }),
    // The library cannot read the empty page of a column that has no values.
    LZ4_RAW: (packed, size) => (size ? decompressLz4Raw(packed, size) : new Uint8Array()),
    ZSTD: (packed, size) => Buffer.concat(unpackZstd(Buffer.from(packed), size)),
  };
}

/** The decoder allocates whatever a page's header asks for, so the headers are read first, and added to `spent`. */
export function checkPages(
  bytes: ArrayBuffer,
  chunk: ColumnMetaData,
  rows: number,
  spent: { bytes: number; values: number },
) {
  const reader = { view: new DataView(bytes), offset: 0 };
  let values = 0;
  while (reader.offset < bytes.byteLength - 1) {
    const header = parquetHeader(reader);
    const count = (header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header)?.num_values;
    const sizes = [count ?? -1, header.uncompressed_page_size, header.compressed_page_size];
    if (!sizes.every((size) => Number.isInteger(size) && size >= 0)) throw new Error("a page has no size");
    const page = new Uint8Array(bytes, reader.offset, header.compressed_page_size);
    if (header.crc !== undefined && crc32(page) !== header.crc >>> 0) throw new Error("a page fails its checksum");
    reader.offset += page.length;
    if (header.type !== "DICTIONARY_PAGE") values += count!;
    spent.bytes += header.uncompressed_page_size;
    spent.values += count!;
    if (spent.bytes > GROUP_LIMITS.bytes || spent.values > GROUP_LIMITS.values) throw groupTooLarge();
  }
  // The decoder would fill a short column with empty cells.
  if (values !== Number(chunk.num_values) || values < rows) throw new Error("a column lacks some of its values");
}
