import { finished } from "node:stream/promises";
import { CsvError, parse, type Options } from "csv-parse";
import { parse as parseAtOnce } from "csv-parse/sync";
import { unguardFormula } from "@/lib/common/formula-guard";
import { findHeader, gridRows, HEADER_SEARCH, type Line } from "./grid";
import { FileFault, ROW_BYTES, ROW_TOO_LARGE, type ReadOptions } from "./row";

const SEPARATORS = [",", "\t", ";", "|"];

/** About a millisecond's parsing, which is as long as a request should wait for it. */
const BYTES_A_TURN = 16 * 1024;

export const LENIENT = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: ROW_BYTES,
} satisfies Options;

/** CSV and its kin. `head` is the start of the text. */
export function delimitedRows(
  pieces: AsyncIterable<string>,
  head: string,
  options: ReadOptions,
  separators = SEPARATORS,
) {
  return gridRows(readLines(pieces, findDialect(head, options, separators), /^"|"NA"/.test(head)), options, {
    fullRows: true,
    cleaner,
  });
}

/** The separator is the one under which the header reads best. */
function findDialect(head: string, options: ReadOptions, separators: string[]): Options {
  const tried = separators.map((delimiter) => {
    const to = (options.headerRow ?? 0) + HEADER_SEARCH;
    const records = parseAtOnce(head, { ...LENIENT, delimiter, to, skip_records_with_error: true });
    const lines = records.map((values, at) => ({ row: at + 1, values }));
    const { matches = 0, width = 0, line } = findHeader(lines, options) ?? {};
    return { delimiter, matches, width, names: (line?.values ?? []) as string[] };
  });
  const { delimiter, names } = tried.sort((a, b) => b.matches - a.matches || b.width - a.width)[0]!;
  // A space after each separator is layout if the header has it too. Otherwise it belongs to the text.
  const padded = names.length > 1 && names.slice(1).every((name) => name.startsWith(" "));
  return { delimiter, ltrim: padded && delimiter !== "\t" };
}

/** Looking at each cell's quotes is slow, so it is done only for a file that `quotesWords`, as R does. */
async function* readLines(pieces: AsyncIterable<string>, dialect: Options, quotesWords: boolean): AsyncGenerator<Line> {
  const ready: Line[] = [];
  let row = 0;
  const quotedNa: number[] = [];
  const noteQuotes: Options["cast"] = (value, { quoting, index }) => {
    if (quoting && value === "NA") quotedNa.push(index);
    return value;
  };
  const parser = parse({
    ...LENIENT,
    ...dialect,
    cast: quotesWords && noteQuotes,
    on_record: (values) => void ready.push({ row: ++row, values, quotedNa: quotedNa.splice(0) }),
  });
  const ended = finished(parser.resume()).catch((error: unknown) => error);
  for await (const text of pieces) {
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += BYTES_A_TURN) {
      const error = await new Promise((resolve) => parser.write(bytes.subarray(at, at + BYTES_A_TURN), resolve));
      yield* ready.splice(0);
      if (error) throw explain(error, row + 1);
    }
  }
  parser.end();
  const error = await ended;
  yield* ready;
  if (error) throw explain(error, row + 1);
}

function explain(error: unknown, row: number) {
  if (!(error instanceof CsvError)) return error;
  const messages: Partial<Record<CsvError["code"], string>> = {
    CSV_QUOTE_NOT_CLOSED: "A quote opens in this row and never closes. The file may have been cut off.",
    CSV_MAX_RECORD_SIZE: `${ROW_TOO_LARGE} A quote that opens in it may never close.`,
  };
  return new FileFault(messages[error.code] ?? `This is not valid CSV: ${error.message.slice(0, 200)}`, { row });
}

const EXPORTED = ["id", "input", "output", "gold"];

/** Our own export puts an apostrophe before a cell that a spreadsheet would run. This takes it off again. */
function cleaner(names: string[]) {
  if (!EXPORTED.every((name) => names.includes(name))) return undefined;
  return (value: unknown) => (typeof value === "string" ? unguardFormula(value) : value);
}
