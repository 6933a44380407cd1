import { parseRecord } from "./json-stream";
import { FileFault, isRecord, ROW_BYTES, ROW_TOO_LARGE, type Row } from "./row";

export const toRow = (row: number, value: unknown): Row =>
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
