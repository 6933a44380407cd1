import { stringifyJson } from "@/lib/common/json";

/** Controls, which a terminal would obey, and the marks that reorder a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** Text that a terminal shows and does not act on, on one line. In JSON its meaning stays the same. */
export const safe = (text: string) =>
  text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const print = (lines: string[]) => console.log(lines.map(safe).join("\n"));
export const warn = (lines: string[]) => console.error(lines.map(safe).join("\n"));
export const printJson = (value: unknown) => print([stringifyJson(value)]);

/** Rows as lines whose columns line up. */
export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(safe));
  const widths = (cells[0] ?? []).map((_, at) => Math.max(...cells.map((row) => row[at]?.length ?? 0)));
  return cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** Rewrites one line on a terminal, and writes nothing to a pipe or a log. Without text, it clears the line. */
export function progress(text = "") {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\x1B[K${safe(text).slice(0, (stderr.columns || 80) - 1)}`);
}

export const megabytes = (bytes: number) =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
