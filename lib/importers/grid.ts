import { plural } from "@/lib/common/format";
import { quote } from "@/lib/common/problem";
import { isBlank, listColumns, looseName, rootsOf, USUAL_NAMES } from "./columns";
import { FileFault, type Cells, type ReadOptions, type Row } from "./row";

/** A row of a spreadsheet, before anyone knows which row is the header. */
export type Line = {
  row: number;
  values: unknown[];
  /** In CSV, the places of the cells that are "NA" in quotes. */ quotedNa?: number[];
};

/** How far down a header is looked for. */
export const HEADER_SEARCH = 30;

const USUAL = Object.values(USUAL_NAMES).flat();
const nameOf = (value: unknown) => String(value ?? "").trim();
const filled = ({ values }: Line) => values.filter((value) => !isBlank(value)).length;

/**
 * The first line that names the most of the mapped columns, and how many it names. With no mapping yet, usual names
 * stand in, and narrow lines such as titles are passed over.
 */
export function findHeader(lines: Line[], { columns, headerRow }: ReadOptions) {
  const wanted = new Set(columns?.length ? columns.flatMap((it) => [it, ...rootsOf(it)]).map(looseName) : USUAL);
  const scored = lines
    .filter((line) => (headerRow ? line.row === headerRow : filled(line) > 0))
    .map((line) => {
      const names = new Set(line.values.map((value) => looseName(nameOf(value))));
      return { line, width: filled(line), matches: [...names].filter((name) => wanted.has(name)).length };
    });
  const most = Math.max(...scored.map(({ matches }) => matches));
  if (most >= Math.min(2, wanted.size)) return scored.find(({ matches }) => matches === most);
  const usualWidth = scored.map(({ width }) => width).sort((a, b) => a - b)[scored.length >> 1]!;
  return scored.find(({ width }) => width >= usualWidth || width >= Math.max(3, usualWidth - 1));
}

type Dialect = {
  /** True if a row that is shorter than the header is a fault: a workbook leaves out empty cells, and CSV does not. */
  fullRows: boolean;
  /** Given the header, how to read each cell. */
  cleaner?: (names: string[]) => ((value: unknown) => unknown) | undefined;
};

/** Names each line's values by the header, which may sit under titles. Empty lines are passed over. */
export async function* gridRows(lines: AsyncIterable<Line>, options: ReadOptions, dialect: Dialect) {
  const top: Line[] = [];
  let toRow: ((line: Line) => Row) | undefined;
  function* start() {
    const header = findHeader(top, options)?.line;
    if (!header) throw new FileFault(options.headerRow ? `Row ${options.headerRow} is empty.` : "The file is empty.");
    toRow = rowMaker(readNames(header, options), dialect);
    yield* top.filter(({ row }) => row > header.row).map(toRow);
  }
  for await (const line of lines) {
    if (line.values.every(isBlank)) continue;
    if (toRow) yield toRow(line);
    else if (top.push(line) >= HEADER_SEARCH && line.row >= (options.headerRow ?? 0)) yield* start();
  }
  if (!toRow) yield* start();
}

function readNames({ row, values }: Line, { columns = [] }: ReadOptions) {
  const names = Array.from(values, nameOf);
  while (names.at(-1) === "") names.pop();
  for (const column of columns) {
    const exact = names.filter((name) => name === column);
    const found = exact.length ? exact : names.filter((name) => looseName(name) === looseName(column));
    if (found.length === 1) continue;
    // A path may lead into the JSON that a column holds.
    if (!found.length && rootsOf(column).some((root) => names.some((it) => looseName(it) === looseName(root))))
      continue;
    const message = found.length
      ? `${found.length} columns are named ${quote(column)}. Rename all but one.`
      : `The file has no column ${quote(column)}. Its columns are ${listColumns(names.filter(Boolean))}.`;
    throw new FileFault(message, { row, column });
  }
  return names;
}

function rowMaker(names: string[], { fullRows, cleaner }: Dialect) {
  const clean = cleaner?.(names) ?? ((value: unknown) => value);
  return ({ row, values, quotedNa }: Line): Row => {
    const cells: Cells = Object.create(null);
    for (const [at, name] of names.entries()) if (name) cells[name] ??= clean(values[at] ?? null);
    if (!fullRows || (values.length >= names.length && values.slice(names.length).every(isBlank))) {
      return { row, cells, quotedNa: quotedNa?.map((at) => names[at] ?? "") };
    }
    const cause =
      values.length < names.length
        ? "The file may have been cut off, or a text with a line break may lack its quotes."
        : "A text that holds the separator must be in quotes.";
    return {
      row,
      cells,
      fault: `This row has ${plural(values.length, "cell")}, and the header has ${names.length}. ${cause}`,
    };
  };
}
