import pg from "pg";
import { checkConnection } from "./check-connection";

export type Engine = { pool: pg.Pool; kind: "embedded" | "postgres"; close(): Promise<void> };

export function createPool(config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({ ...config, pipeline: true });
  // A lost connection fails the query that was using it, and the pool opens another.
  // Without these listeners its error event would end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

/** What our SQL relies on, whatever the address, the role or the database has set. */
const SESSION_SETTINGS = [
  // Prisma names the schema public in its queries, so migrations and our own SQL must find no other first.
  "SET search_path = public",
  "SET TIME ZONE 'UTC'",
  "SET DateStyle = ISO",
  // A statement that follows a lock must see what the lock's last holder wrote.
  "SET default_transaction_isolation = 'read committed'",
  // Compiling a plan takes longer than any of our queries would save.
  "SET jit = off",
].join("; ");

export async function openPostgres(url: string): Promise<Engine> {
  const pool = createPool({
    connectionString: url,
    application_name: "touchstone",
    max: 12,
    keepAlive: true,
    onConnect: (client) => client.query(SESSION_SETTINGS),
  });
  await checkConnection(pool).catch(async (error: unknown) => {
    await pool.end();
    throw error;
  });
  return { pool, kind: "postgres", close: () => pool.end() };
}
