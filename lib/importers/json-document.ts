import { entry } from "@/lib/common/collections";
import { plural } from "@/lib/common/format";
import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import { listColumns } from "./columns";
import { EACH, findLayout, matcher, WRAPPERS, type Layout } from "./json-layout";
import { toRow } from "./json-rows";
import { JsonStream } from "./json-stream";
import { asText, FileFault, isRecord, type Cells, type ReadOptions, type Row, type Source } from "./row";
import { readText } from "./text";

/** The rows of a JSON document, or of several laid out alike, as in pages saved one after another. */
export async function* jsonDocument(source: Source, options: ReadOptions): AsyncGenerator<Row> {
  const open = () => new JsonStream(readText(source, options.encoding));
  const layout = await findLayout(open(), options);
  const json = open();
  const count = { rows: 0 };
  let note = layout.others?.length
    ? `The rows were read from ${quote(layout.path.join("."))}, and not from ${listColumns(layout.others)}. Set rows to choose.`
    : undefined;
  const read = () => READERS[layout.kind](json, count, layout, options);
  const beside = open();
  while (await json.peek()) {
    const keys = layout.index && at(beside, layout.index, () => beside.items());
    for await (const row of layout.path.length ? at(json, layout.path, read) : read()) {
      const key = keys && asText((await keys.next()).value?.value);
      if (key) withKey(row.cells, key);
      yield note ? { ...row, note } : row;
      note = undefined;
    }
    while (keys && !(await keys.next()).done);
  }
}

type LayoutReader = (
  json: JsonStream,
  count: { rows: number },
  layout: Layout,
  options: ReadOptions,
) => AsyncGenerator<Row>;

/** Reads what lies at a path within the value that comes next, and passes over the rest of it. */
async function* at<T>(json: JsonStream, path: string[], read: () => AsyncGenerator<T>): AsyncGenerator<T, void> {
  if (!path.length) return yield* read();
  let found = false;
  for await (const key of (await json.peek()) === "[" ? json.places() : json.keys()) {
    if (String(key) !== path[0] && path[0] !== EACH) await json.skip();
    else {
      found = true;
      yield* at(json, path.slice(1), read);
    }
  }
  if (!found) throw new FileFault(`A later part of the file has no ${quote(path.join("."))}, unlike the first.`);
}

const list: LayoutReader = async function* (json, count, { header }, options) {
  let first = true;
  for await (const { row, value } of json.items(count.rows)) {
    count.rows = row;
    if (first && !header && Array.isArray(value)) {
      const isHeader = value.every((it) => typeof it === "string") && matcher(options)(value) > 1;
      header = value.map((name, place) => String(isHeader ? name : place));
      if (isHeader) continue;
    }
    first = false;
    if (!header || !Array.isArray(value)) yield toRow(row, value);
    else if (value.length === header.length)
      yield { row, cells: Object.fromEntries(header.map((it, n) => [it, value[n]])) };
    else
      yield { row, cells: {}, fault: `This row has ${plural(value.length, "value")}, for ${header.length} columns.` };
  }
};

const usual: LayoutReader = async function* (json, count, layout, options) {
  if ((await json.peek()) === "[") return yield* list(json, count, layout, options);
  const cells: Cells = Object.create(null);
  let wraps = false;
  for await (const key of json.keys()) {
    // An object with an id or an input is itself a row, whatever lists it holds.
    const isRow = layout.kind === "record" || "id" in cells || "input" in cells;
    if (!isRow && WRAPPERS.has(key) && (await json.peek()) === "[") {
      wraps = true;
      yield* list(json, count, layout, options);
    } else if (wraps) await json.skip();
    else cells[key] = await json.value();
  }
  if (!wraps) yield { row: ++count.rows, cells };
};

/** A row's key is a column too. Mere row numbers go under a name that is not taken for an id. */
function withKey(cells: Cells, key: string) {
  cells[/^\d{1,9}$/.test(key) ? "index" : "key"] ??= key;
  return cells;
}

const keyed: LayoutReader = async function* (json, count) {
  for await (const key of json.keys()) {
    json.row = ++count.rows;
    const value = await json.value();
    yield toRow(count.rows, isRecord(value) ? withKey(value, key) : value);
  }
  json.row = undefined;
};

/** No row is whole until the last column has been read, so this layout alone is held in memory. */
const columns: LayoutReader = async function* (json, count, { onlyLists }) {
  const rows = new Map<string | number, Cells>();
  const shared: Cells = Object.create(null);
  const start = json.position;
  let first: { name: string; length: number } | undefined;
  for await (const name of json.keys()) {
    const isList = (await json.peek()) === "[";
    if (onlyLists && !isList) {
      shared[name] = await json.value();
      continue;
    }
    let length = 0;
    for await (const key of isList ? json.places() : json.keys()) {
      entry(rows, key, (): Cells => Object.create(null))[name] = await json.value();
      length++;
      if (json.position - start > LIMITS.jsonColumnsBytes || rows.size > MOST_HELD_ROWS) {
        throw new FileFault("An object of columns may hold 128 MB and a million rows. Save it as JSONL or Parquet.");
      }
    }
    first ??= { name, length };
    if (!isList || length === first.length) continue;
    const message = `This column has ${plural(length, "value")}, and ${quote(first.name)} has ${first.length}. Their rows cannot be matched.`;
    throw new FileFault(message, { column: name });
  }
  for (const [key, cells] of rows) {
    Object.assign(cells, shared);
    yield { row: ++count.rows, cells: typeof key === "string" ? withKey(cells, key) : cells };
  }
};

const MOST_HELD_ROWS = 1_000_000;

const READERS: Record<Layout["kind"], LayoutReader> = { usual, record: usual, list, keyed, columns };
