import { JsonStream, parseRecord } from "./json-stream";
import { FileFault, isRecord, ROW_BYTES, ROW_TOO_LARGE, type Cells, type Row } from "./row";

const toRow = (row: number, value: unknown): Row =>
  isRecord(value)
    ? { row, cells: value }
    : { row, cells: {}, fault: "A row must be a JSON object, with named fields." };

/** JSONL: one object a line. */
export async function* jsonLines(pieces: AsyncIterable<string>): AsyncGenerator<Row> {
  let row = 0;
  for await (const lines of splitLines(pieces)) {
    for (const line of lines) {
      row++;
      if (!line.trim()) continue;
      try {
        yield toRow(row, parseRecord(line));
      } catch (error) {
        if (!(error instanceof FileFault)) throw error;
        yield { row, cells: {}, fault: error.message };
      }
    }
  }
}

async function* splitLines(pieces: AsyncIterable<string>): AsyncGenerator<string[]> {
  let [rest, count, afterReturn] = ["", 0, false];
  for await (const piece of pieces) {
    const text = afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
    const lines = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");
    afterReturn = piece.endsWith("\r");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    count += lines.length;
    yield lines;
    if (rest.length > ROW_BYTES) throw new FileFault(ROW_TOO_LARGE, { row: count + 1 });
  }
  yield [rest];
}

/** The keys under which an API's answer, or an export, usually keeps its rows. */
const WRAPPERS = new Set(["data", "rows", "records", "items", "results", "cases", "examples", "traces", "scores"]);

/** A list of objects, an object that holds such a list, or several of either, as in pages saved one after another. */
export async function* jsonDocument(pieces: AsyncIterator<string>): AsyncGenerator<Row> {
  const json = new JsonStream(pieces);
  let rows = 0;
  async function* list() {
    for await (const { row, value } of json.items(rows)) yield toRow((rows = row), value);
  }
  for (let next; (next = await json.peek());) {
    if (next === "[") {
      yield* list();
      continue;
    }
    const cells: Cells = Object.create(null);
    let wraps = false;
    for await (const key of json.keys()) {
      // An object with an id or an input is itself a row, whatever lists it holds.
      const isRow = "id" in cells || "input" in cells;
      if (!isRow && WRAPPERS.has(key) && (await json.peek()) === "[") {
        wraps = true;
        yield* list();
      } else if (wraps) await json.skip();
      else cells[key] = await json.value();
    }
    if (!wraps) yield { row: ++rows, cells };
  }
}
