import clsx from "clsx";
import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import type { Key, ReactNode } from "react";
import type { TermId } from "@/lib/common/glossary";
import { Term } from "./term";

export interface Column<Row> {
  /** On a phone, a header that is plain text also stands over each of its cells. */
  header: ReactNode;
  cell: (row: Row) => ReactNode;
  /** The glossary's entry that explains the header. */
  term?: TermId;
  /** Right is for numbers, and sets them in tabular figures. */
  align?: "left" | "right";
  /** For a column of buttons: only a screen reader hears the header. */
  hideHeader?: boolean;
  /** On a phone it takes a whole line, as the first column does. For prose and for a rate's bar. */
  wide?: boolean;
  /** Names the column for `sort`. */
  sortKey?: string;
  className?: string;
}

export type Sort = { key: string | undefined; descending: boolean; onSort: (key: string) => void };

export interface TableProps<Row> {
  /** Names the table for a screen reader, and for tests. */
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row, index: number) => Key;
  empty?: ReactNode;
  /** The order that the rows are in, and what to do when another is asked for. */
  sort?: Sort;
  /** Lower rows, for a table that must fit one screen. */
  dense?: boolean;
  /** What to draw across the whole table in place of a row's cells, for a row that heads those below it. */
  across?: (row: Row) => ReactNode;
}

const CELL = "px-3 first:pl-4 last:pr-4 sm:first:pl-5 sm:last:pr-5";
/** A table of more columns than this does not fit a phone, so there each row becomes a block. */
const PHONE_COLUMNS = 2;

export function Table<Row>({ label, columns, rows, rowKey, empty, sort, dense, across }: TableProps<Row>) {
  if (rows.length === 0 && empty) return empty;
  const layout = ({ align, className }: Column<Row>) =>
    clsx(CELL, align === "right" ? "text-right tabular-nums" : "text-left", className);
  const order = sort?.descending ? "descending" : "ascending";
  return (
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2 print:overflow-visible">
      <table aria-label={label} className={clsx("w-full text-sm", columns.length > PHONE_COLUMNS && "stacks")}>
        <thead>
          <tr className="border-b">
            {columns.map((column, index) => (
              <th
                key={index}
                scope="col"
                aria-sort={column.sortKey && column.sortKey === sort?.key ? order : undefined}
                className={clsx("text-muted h-9 text-xs font-medium sm:whitespace-nowrap", layout(column))}
              >
                <Header column={column} sort={sort} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map((row, rowIndex) => {
            const heading = across?.(row);
            return heading ? (
              <tr key={rowKey(row, rowIndex)} className="bg-subtle/50">
                <td colSpan={columns.length} className={clsx("py-2", CELL)}>
                  {heading}
                </td>
              </tr>
            ) : (
              <tr key={rowKey(row, rowIndex)} className="hover:bg-subtle/50">
                {columns.map((column, index) => (
                  <td
                    key={index}
                    data-label={
                      index > 0 && !column.hideHeader && typeof column.header === "string" ? column.header : undefined
                    }
                    data-wide={index === 0 || column.wide || undefined}
                    className={clsx(dense ? "py-1.5" : "py-2.5", layout(column))}
                  >
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Header<Row>({ column, sort }: { column: Column<Row>; sort?: Sort }) {
  const { header, hideHeader, term, sortKey } = column;
  if (hideHeader) return <span className="sr-only">{header}</span>;
  const text = term ? <Term id={term}>{header}</Term> : header;
  if (!sort || !sortKey) return text;
  const Arrow = sort.key !== sortKey ? ChevronsUpDown : sort.descending ? ArrowDown : ArrowUp;
  return (
    <span className="inline-flex items-center">
      {text}
      <button onClick={() => sort.onSort(sortKey)} className="hover:text-fg grid size-6 place-items-center rounded">
        <span className="sr-only">Sort by {header}</span>
        <Arrow aria-hidden className={clsx("size-3", sort.key === sortKey && "text-fg")} />
      </button>
    </span>
  );
}
