import { parse } from "csv-parse/sync";
import { isBlank } from "./columns";
import { delimitedRows, LENIENT } from "./delimited";
import type { ReadOptions } from "./row";

/**
 * A table from R's write.table, or null if this is none. Its header has no cell above the row names, a quote inside a
 * text is written \", and by default the separator is a space. It is read as the CSV that write.csv would have written.
 */
export function rTableRows(pieces: AsyncIterable<string>, head: string, options: ReadOptions) {
  const quoted = /^"[^"\r\n]*"([ \t,;|])(?:"[^"\r\n]*"\1)*"[^"\r\n]*"[\r\n]/.exec(head)?.[1];
  // With quote = FALSE, only tabs keep texts apart, and only their numbers mark the row names.
  const separator = quoted ?? (/^[^"\r\n]*\t[^"\r\n]*[\r\n]+\d+\t/.test(head) ? "\t" : undefined);
  if (!separator) return null;
  const requote = (text: string) => (quoted ? text.replaceAll('\\"', '""') : text);
  const lines = parse(requote(head), { ...LENIENT, delimiter: separator, to: 30, skip_records_with_error: true });
  const [header = [], ...rows] = lines.filter((line) => !line.every(isBlank));
  // The head of a larger file ends within a row.
  const whole = /[\r\n]$/.test(head) || rows.length < 2 ? rows : rows.slice(0, -1);
  const hasRowNames =
    whole.every((row) => row.length === header.length + 1 && (quoted || /^\d+$/.test(row[0]!))) &&
    whole.some((row) => row.at(-1)) &&
    new Set(whole.map(([name]) => name)).size === whole.length;
  if (!hasRowNames && separator !== " ") return null;
  const corner = hasRowNames ? `""${separator}` : "";

  async function* text() {
    let held = corner;
    for await (const piece of pieces) {
      const joined = held + piece;
      held = joined.endsWith("\\") ? "\\" : "";
      yield requote(joined.slice(0, joined.length - held.length));
    }
    yield held;
  }
  return delimitedRows(text(), corner + requote(head), options, [separator]);
}
