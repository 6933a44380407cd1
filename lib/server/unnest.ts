import { Prisma } from "@/lib/db";

type Cell = string | number | boolean | Date | null | undefined;
type Column<Row> = [type: string, value: (row: Row) => Cell];

/**
 * Rows as a table `t` to select from, sent as one array for each column: several times faster than a row of parameters
 * each. Names and types are ours and go into the SQL as they are; values go as parameters.
 */
export function unnest<Row>(rows: readonly Row[], columns: Record<string, Column<Row>>): Prisma.Sql {
  const arrays = Object.values(columns).map(([type, value]) => arrayOf(rows.map(value), type));
  return Prisma.sql`unnest(${Prisma.join(arrays)}) AS t(${Prisma.raw(names(columns))})`;
}

/** An INSERT of many rows, to which a conflict clause or RETURNING may be appended. */
export function insertRows<Row>(table: string, rows: readonly Row[], columns: Record<string, Column<Row>>) {
  return Prisma.sql`INSERT INTO ${Prisma.raw(`${table} (${names(columns)})`)} SELECT * FROM ${unnest(rows, columns)}`;
}

/** One array parameter. It is sent as its literal, since Prisma would inspect and copy each element several times. */
export const arrayOf = (values: readonly Cell[], type: string) =>
  Prisma.sql`${`{${values.map(literal).join(",")}}`}::${Prisma.raw(type)}[]`;

/** A hex digest as a bytea cell. */
export const bytes = (hex: string | null) => hex && `\\x${hex}`;

const names = (columns: object) => `"${Object.keys(columns).join('", "')}"`;

function literal(cell: Cell) {
  if (cell == null) return "NULL";
  if (cell instanceof Date) return cell.toISOString();
  return typeof cell === "string" ? `"${cell.replace(/[\\"]/g, "\\$&")}"` : cell;
}
