import pg from "pg";
import { entry } from "@/lib/common/collections";
import { throwIfCancelled } from "./cancellation";
import { Prisma } from "./generated/client";

/**
 * Begins a statement that touches a few rows many times a second. Each connection then plans it once, where planning
 * would take longer than running. Given a long list, it is planned for that list like any other.
 */
export const PREPARED = Prisma.raw("/* prepared */");

/** A cached plan may have been made for a table that has since grown a thousandfold. */
const PLANS_LAST_MS = 10_000;

const { INT8, DATE } = pg.types.builtins;
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, BigInt);
types.setTypeParser(DATE, (day) => new Date(day));

const names = new Map<string, string>();
const plannedAt = new WeakMap<pg.ClientBase, number>();

/** Writes the statement to the connection before it returns, so statements run in the order of these calls. */
export function send(connection: pg.ClientBase, text: string, given: unknown[]) {
  throwIfCancelled();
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
