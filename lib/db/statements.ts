import pg from "pg";
import { entry } from "@/lib/collections";
import { Prisma } from "./generated/client";

/**
 * Begins a statement that touches a few rows many times a second. Each connection then plans it once, where planning
 * would take longer than running. Given a long list, it is planned for that list like any other.
 */
export const PREPARED = Prisma.raw("/* prepared */");

/** A kept plan may have been made for a table that has since grown a thousandfold. */
const PLANS_LAST_MS = 10_000;

const { INT8, DATE } = pg.types.builtins;
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, BigInt);
types.setTypeParser(DATE, (day) => new Date(day));

const names = new Map<string, string>();
const plannedAt = new WeakMap<pg.ClientBase, number>();

/** Statements that are sent together run in order, and take one round trip. */
export function send(connection: pg.ClientBase, text: string, given: unknown[]) {
  const values = given.map((value) => (value instanceof Date ? value.toISOString() : value));
  const isPrepared = text.trimStart().startsWith(PREPARED.text) && !values.some(Buffer.isBuffer);
  const now = performance.now();
  if (isPrepared && now - entry(plannedAt, connection, () => now) > PLANS_LAST_MS) {
    plannedAt.set(connection, now);
    // If this fails, so does the statement behind it.
    connection.query("DISCARD PLANS").catch(() => {});
  }
  const name = isPrepared ? entry(names, text, () => `s${names.size}`) : undefined;
  return connection.query({ name, text, values, types });
}

/** Prisma's four methods for SQL, on `run`. */
export function sqlMethods(run: (text: string, values: unknown[]) => Promise<pg.QueryResult>) {
  const tagged = (query: TemplateStringsArray | Prisma.Sql, values: unknown[]) => {
    const sql = "raw" in query ? Prisma.sql(query, ...values) : query;
    return run(sql.text, sql.values);
  };
  const rows = (result: pg.QueryResult) => result.rows;
  const count = (result: pg.QueryResult) => result.rowCount ?? 0;
  return {
    $queryRaw: (query: TemplateStringsArray | Prisma.Sql, ...values: unknown[]) => tagged(query, values).then(rows),
    $executeRaw: (query: TemplateStringsArray | Prisma.Sql, ...values: unknown[]) => tagged(query, values).then(count),
    $queryRawUnsafe: (text: string, ...values: unknown[]) => run(text, values).then(rows),
    $executeRawUnsafe: (text: string, ...values: unknown[]) => run(text, values).then(count),
  };
}
