import clsx from "clsx";
import type { Key, ReactNode } from "react";

export interface Column<Row> {
  header: ReactNode;
  cell: (row: Row) => ReactNode;
  /** Right is for numbers, and sets them in tabular figures. */
  align?: "left" | "right";
  /** For a column of buttons: only a screen reader hears the header. */
  hideHeader?: boolean;
  className?: string;
}

export interface TableProps<Row> {
  /** Names the table for a screen reader, and for tests. */
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row, index: number) => Key;
  empty?: ReactNode;
}

const CELL = "px-3 first:pl-4 last:pr-4 sm:first:pl-5 sm:last:pr-5";

export function Table<Row>({ label, columns, rows, rowKey, empty }: TableProps<Row>) {
  if (rows.length === 0 && empty) return empty;
  const layout = ({ align, className }: Column<Row>) =>
    clsx(CELL, align === "right" ? "text-right tabular-nums" : "text-left", className);
  return (
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2 print:overflow-visible">
      <table aria-label={label} className="w-full text-sm">
        <thead>
          <tr className="border-b">
            {columns.map((column, index) => (
              <th
                key={index}
                scope="col"
                className={clsx("text-muted h-9 text-xs font-medium whitespace-nowrap", layout(column))}
              >
                {column.hideHeader ? <span className="sr-only">{column.header}</span> : column.header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map((row, rowIndex) => (
            <tr key={rowKey(row, rowIndex)} className="hover:bg-subtle/50">
              {columns.map((column, index) => (
                <td key={index} className={clsx("py-2.5", layout(column))}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
