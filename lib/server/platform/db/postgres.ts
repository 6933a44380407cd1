import pg from "pg";

export type Engine = { pool: pg.Pool; kind: "embedded" | "postgres"; close(): Promise<void> };

export function createPool(config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({ ...config, pipeline: true });
  // A lost connection fails the query that was using it, and the pool opens another.
  // Without these listeners its error event would end the process.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

export async function openPostgres(url: string): Promise<Engine> {
  const pool = createPool({
    connectionString: url,
    application_name: "touchstone",
    max: 12,
    keepAlive: true,
    // Compiling a plan takes longer than any of our queries would save.
    onConnect: (client) => client.query("SET TIME ZONE 'UTC'; SET jit = off"),
  });
  await pool.query("SELECT").catch(async (cause: NodeJS.ErrnoException) => {
    await pool.end();
    throw new Error(`Cannot connect to the PostgreSQL in DATABASE_URL: ${cause.message || cause.code}`, { cause });
  });
  return { pool, kind: "postgres", close: () => pool.end() };
}
