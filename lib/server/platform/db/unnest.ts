import { Prisma } from ".";
import { binaryArray, type Cell, isBinary } from "./binary-array";

/** A `bytea` cell is given in hex. */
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
  const arrays: Prisma.Sql[] = [];
  const selected = Object.values(columns).map(([type, value], at) => {
    // A column that is the same in every row is sent once. The first is always an array, since it makes the rows.
    const first = rows.length ? value(rows[0]!) : null;
    if (at > 0 && rows.every((row) => value(row) === first)) return cellOf(first, type);
    return Prisma.raw(`c${arrays.push(arrayOf(rows.map(value), type))}`);
  });
  const source = Prisma.sql`unnest(${Prisma.join(arrays)}) AS t(${Prisma.raw(arrays.map((_, at) => `c${at + 1}`).join())})`;
  return Prisma.sql`INSERT INTO ${Prisma.raw(`${table} (${names(columns)})`)} SELECT ${Prisma.join(selected)} FROM ${source}`;
}

/** Up to this many values are written out one by one, so that a prepared plan knows how few they are. */
const SHORT = 3;

/** An array in a statement. */
export function arrayOf(values: readonly Cell[], type: string) {
  const cast = Prisma.raw(`::${type}[]`);
  if (!values.length) return Prisma.sql`'{}'${cast}`;
  if (values.length <= SHORT) return Prisma.sql`ARRAY[${Prisma.join(values.map((value) => cellOf(value, type)))}]`;
  return isBinary(type)
    ? Prisma.sql`${binaryArray(values, type)}${cast}`
    : Prisma.sql`${binaryArray(values, "text")}::text[]${cast}`;
}

const cellOf = (value: Cell, type: string) =>
  Prisma.sql`${type === "bytea" && value ? `\\x${value}` : value}::${Prisma.raw(type)}`;

const names = (columns: object) => `"${Object.keys(columns).join('", "')}"`;
