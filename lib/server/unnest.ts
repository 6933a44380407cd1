import { setImmediate } from "node:timers/promises";
import { Prisma, type Tx } from "@/lib/db";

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
  const arrays: Prisma.Sql[] = [];
  const selected = Object.values(columns).map(([type, value], at) => {
    const cells = rows.map(value);
    // A column that is the same in every row is sent once. The first is always an array, since it makes the rows.
    if (at > 0 && cells.every((cell) => cell === cells[0])) return Prisma.sql`(${arrayOf([cells[0]], type)})[1]`;
    return Prisma.raw(`c${arrays.push(arrayOf(cells, type))}`);
  });
  const source = Prisma.sql`unnest(${Prisma.join(arrays)}) AS t(${Prisma.raw(arrays.map((_, at) => `c${at + 1}`).join())})`;
  return Prisma.sql`INSERT INTO ${Prisma.raw(`${table} (${names(columns)})`)} SELECT ${Prisma.join(selected)} FROM ${source}`;
}

/** One array parameter. It is sent as its literal, since Prisma would inspect and copy each element several times. */
export const arrayOf = (values: readonly Cell[], type: string) =>
  Prisma.sql`${`{${literals(values).join(",")}}`}::${Prisma.raw(type)}[]`;

/** A hex digest as a bytea cell. */
export const bytes = (hex: string | null) => hex && `\\x${hex}`;

const names = (columns: object) => `"${Object.keys(columns).join('", "')}"`;

/** Neighbours are often the same value, as with the time of a case's verdicts, and a time is slow to write out. */
function literals(cells: readonly Cell[]) {
  let last: ReturnType<typeof literal>;
  return cells.map((cell, at) => (at > 0 && cell === cells[at - 1] ? last : (last = literal(cell))));
}

function literal(cell: Cell) {
  if (cell == null) return "NULL";
  if (cell instanceof Date) return cell.toISOString();
  if (typeof cell !== "string") return cell;
  return `"${/["\\]/.test(cell) ? cell.replaceAll("\\", "\\\\").replaceAll('"', '\\"') : cell}"`;
}

/** Runs statements in order, making each while the database works on the one before. */
export async function executeAll(tx: Tx, statements: Iterable<Prisma.Sql>) {
  let running: Promise<unknown> | undefined;
  for (const statement of statements) {
    await running;
    running = Promise.resolve(tx.$executeRaw(statement));
    // Long enough for the statement to be on its way.
    await Promise.race([running, setImmediate()]);
  }
  await running;
}
