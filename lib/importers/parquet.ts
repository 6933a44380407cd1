import { parquetMetadataAsync, parquetReadObjects, parquetSchema } from "hyparquet";
import type { ColumnMetaData, FileMetaData, RowGroup } from "hyparquet";
import { giveWay } from "@/lib/common/give-way";
import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import { listColumns, looseName } from "./columns";
import { liesIn } from "./json-layout";
import { checkPages, GROUP_LIMITS, groupTooLarge, newCompressors } from "./parquet-pages";
import { cellReaders, PARSERS } from "./parquet-values";
import { FileFault, ROW_BYTES, UNPACKS_TOO_LARGE, type Cells, type ReadOptions, type Row, type Source } from "./row";
import { readRange } from "./text";

/** With no mapping, the reader wants only the first rows, so these are decoded ahead of the rest of their group. */
const FIRST_ROWS = 2_048;

/** A CSV file may start with these letters too, but not with the page or the footer that follows them. */
export const isParquet = async (source: Source) =>
  /^PAR[1E][^\x20-\x7E\t\r\n]/.test((await readRange(source, 0, 5)).toString("latin1"));

/** Decodes one row group at a time, and of it only the mapped columns. */
export async function* parquetRows(source: Source, { columns = [] }: ReadOptions): AsyncGenerator<Row> {
  const metadata = await readFooter(source);
  const { names, readers, tally } = await decoding(() => {
    const names = chooseColumns(metadata, columns);
    checkSizes(metadata, names);
    return { names, ...cellReaders(metadata, names) };
  });
  let row = 0;
  const groups = metadata.row_groups;
  let next: ReturnType<typeof loadGroup> | undefined;
  for (const [index, group] of groups.entries()) {
    const file = await (next ?? loadGroup(source, group, names));
    // The next group's bytes arrive while this one's rows are stored. A fault in them is thrown when their turn comes.
    next = columns.length && groups[index + 1] ? loadGroup(source, groups[index + 1]!, names) : undefined;
    next?.catch(() => {});
    const count = Number(group.num_rows);
    const ends = !row && !columns.length && count > FIRST_ROWS ? [FIRST_ROWS, count] : [count];
    for (const [at, rowEnd] of count ? ends.entries() : []) {
      await giveWay();
      const records: (Cells | null)[] = await decoding(() =>
        parquetReadObjects({
          file,
          metadata: { ...metadata, num_rows: group.num_rows, row_groups: [group] },
          columns: names,
          rowStart: ends[at - 1] ?? 0,
          rowEnd,
          compressors: newCompressors(),
          parsers: PARSERS,
        }),
      );
      for (const [place, record] of records.entries()) {
        const cells = record!;
        for (const [name, read] of readers) cells[name] = read(cells[name]);
        records[place] = null;
        // A dictionary lets a few bytes stand for one long text in any number of rows.
        if (tally.characters > LIMITS.fileBytes) throw new FileFault(UNPACKS_TOO_LARGE);
        yield { row: ++row, cells };
      }
    }
  }
}

/** Runs a step that touches nothing but bytes in memory, so that whatever it throws is the file's fault. */
async function decoding<T>(step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof FileFault) throw error;
    const cause = (error as Error).message.replace(/^parquet /, "").slice(0, 120);
    throw new FileFault(`The Parquet file is damaged, or uses a feature that cannot be read (${cause}).`);
  }
}

const toArrayBuffer = (bytes: Buffer) =>
  (bytes.length === bytes.buffer.byteLength ? bytes.buffer : new Uint8Array(bytes).buffer) as ArrayBuffer;

async function readFooter(source: Source): Promise<FileMetaData> {
  const tail = await readRange(source, Math.max(0, source.size - 8), source.size);
  const mark = tail.toString("latin1", 4);
  if (mark === "PARE") throw new FileFault("The Parquet file is encrypted. Save it without encryption.");
  if (mark !== "PAR1") throw new FileFault("The Parquet file lacks its footer. It may have been cut off.");
  const length = tail.readUInt32LE(0) + 8;
  if (length > source.size) throw new FileFault("The Parquet file is damaged: its footer is longer than the file.");
  if (length > ROW_BYTES) throw new FileFault("The Parquet file's footer holds more than 32 MB. Split the file.");
  const footer = toArrayBuffer(await readRange(source, source.size - length, source.size));
  return decoding(() => parquetMetadataAsync(footer, { geoparquet: false }));
}

function chooseColumns(metadata: FileMetaData, mapped: string[]) {
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const column = mapped.find((it) => !names.some((name) => liesIn(it, name)));
  if (column !== undefined) {
    throw new FileFault(`The file has no column ${quote(column)}. Its columns are ${listColumns(names)}.`, { column });
  }
  // Among several files, a column of this name is not listed as mapped, since it need not exist.
  const wanted = (name: string) => looseName(name) === "file" || mapped.some((it) => liesIn(it, name));
  return mapped.length ? names.filter(wanted) : names;
}

const chunksOf = (group: RowGroup, names: string[]): ColumnMetaData[] =>
  group.columns.map(({ meta_data }) => meta_data!).filter((chunk) => names.includes(chunk.path_in_schema[0]!));

/** Refuses at once what the footer itself says is too large. */
function checkSizes({ row_groups, num_rows }: FileMetaData, names: string[]) {
  let [bytes, rows] = [0, 0];
  for (const group of row_groups) {
    const chunks = chunksOf(group, names);
    const size = chunks.reduce((sum, chunk) => sum + Number(chunk.total_uncompressed_size), 0);
    if ((bytes += size) > LIMITS.fileBytes) throw new FileFault(UNPACKS_TOO_LARGE);
    if (size > GROUP_LIMITS.bytes || group.num_rows > GROUP_LIMITS.rows) throw groupTooLarge();
    if (new Set(chunks.map((it) => it.path_in_schema[0])).size < new Set(names).size) throw new Error("a lost column");
    rows += Number(group.num_rows);
  }
  if (rows !== Number(num_rows)) throw new Error("its counts of rows disagree");
}

/** The bytes of a group's columns, checked, as a file that the decoder can slice. */
async function loadGroup(source: Source, group: RowGroup, names: string[]) {
  const loaded: { start: number; bytes: ArrayBuffer }[] = [];
  const spent = { bytes: 0, values: 0 };
  let packed = 0;
  for (const chunk of chunksOf(group, names)) {
    const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
    const end = start + Number(chunk.total_compressed_size);
    if (!(start >= 0 && start <= end && end <= source.size)) {
      throw new FileFault("The Parquet file is damaged: a column lies outside the file.");
    }
    if ((packed += end - start) > GROUP_LIMITS.bytes) throw groupTooLarge();
    const bytes = toArrayBuffer(await readRange(source, start, end));
    await decoding(() => checkPages(bytes, chunk, Number(group.num_rows), spent));
    loaded.push({ start, bytes });
  }
  return {
    byteLength: source.size,
    slice(start: number, end = source.size) {
      const whole = loaded.find((it) => it.start === start && it.bytes.byteLength === end - start);
      if (whole) return whole.bytes;
      // The decoder asks for neighbouring columns as one range.
      const range = new Uint8Array(end - start);
      for (const it of loaded) {
        if (it.start >= start && it.start + it.bytes.byteLength <= end) {
          range.set(new Uint8Array(it.bytes), it.start - start);
        }
      }
      return range.buffer;
    },
  };
}
