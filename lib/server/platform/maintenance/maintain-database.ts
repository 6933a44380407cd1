import { Prisma, type Tx } from "@/lib/server/platform/db";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";

// A PostgreSQL server does both of these by itself, within a minute or so. The embedded database never does.

/**
 * Renews the planner's statistics of each table whose size has changed by a tenth, or by 4 MB, since they were taken.
 * Those under `leastMb` are left for another time.
 */
export async function analyze(db: Tx, leastMb = 0): Promise<void> {
  const tables = await db.query<{ name: string }[]>`
    SELECT oid::regclass::text AS name FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND pg_relation_size(oid) >= ${leastMb * 2 ** 20}
      AND abs(pg_relation_size(oid) / 8192 - relpages) > least(relpages / 10 + 1, 500)`;
  // A statement each, so that requests get their turn in between.
  for (const { name } of tables) await db.execute(Prisma.raw(`ANALYZE ${name}`));
}

/** Frees the space of replaced and deleted rows. Append-only tables have none. Long values are in a table's TOAST. */
async function vacuum(db: Tx): Promise<void> {
  const tables = await db.query<{ name: string }[]>`
    SELECT DISTINCT t.oid::regclass::text AS name FROM pg_stat_user_tables own JOIN pg_class t ON t.oid = own.relid,
      LATERAL (SELECT pg_stat_get_dead_tuples(part) AS n_dead_tup, pg_stat_get_live_tuples(part) AS n_live_tup,
        pg_stat_get_last_autovacuum_time(part) AS last_autovacuum FROM unnest(ARRAY[t.oid, t.reltoastrelid]) part) part
    WHERE part.n_dead_tup > 500 + part.n_live_tup / 10 AND part.last_autovacuum IS NULL`;
  for (const { name } of tables) await db.execute(Prisma.raw(`VACUUM ${name}`));
}

export const maintainDatabase = defineJob({
  name: "maintain-database",
  lane: "upkeep",
  payload: noPayload,
  cron: "* * * * *",
  async run({ db }) {
    await analyze(db);
    await vacuum(db);
  },
});
