import pg from "pg";

export type Column = { name: string; type: string };

export const identifier = pg.escapeIdentifier;

/** The tables that a backup holds, with their columns. They come from the catalog, so a new one needs no code here. */
export async function backedUpTables(client: pg.ClientBase): Promise<Map<string, Column[]>> {
  const { rows } = await client.query<{ name: string; columns: Column[] }>(`
    SELECT c.relname::text AS name,
      json_agg(json_build_object('name', a.attname, 'type', format_type(a.atttypid, a.atttypmod)) ORDER BY a.attnum) AS columns
    FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
    WHERE c.relkind = 'r' AND c.relnamespace = 'public'::regnamespace
      AND c.relname NOT IN ('_prisma_migrations', 'keyed_requests', 'search_blocks', 'shared_secret')
    GROUP BY c.relname ORDER BY c.relname`);
  return new Map(rows.map(({ name, columns }) => [name, columns]));
}

export async function isInstalled(client: pg.ClientBase): Promise<boolean> {
  return (await client.query("SELECT WHERE to_regclass('public._prisma_migrations') IS NOT NULL")).rowCount === 1;
}

export async function ledgerHeadOf(client: pg.ClientBase): Promise<string | null> {
  const { rows } = await client.query<{ hash: string }>("SELECT hash FROM ledger_entries ORDER BY seq DESC LIMIT 1");
  return rows[0]?.hash ?? null;
}
