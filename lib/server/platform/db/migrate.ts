import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import type pg from "pg";
import { sha256 } from "@/lib/common/digest";
import { packagePath } from "@/lib/server/platform/config/package-root";
import { installJobQueue } from "./job-queue";
import type { Engine } from "./postgres";

export type Migration = { name: string; sql: string; checksum: string };

/** The lock that Prisma's own command line takes, so that the two never migrate at once. */
const MIGRATION_LOCK = 72707369;

export function readMigrations(): Migration[] {
  return readdirSync(packagePath("prisma/migrations"), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((name) => {
      // Git on Windows may check a file out with CRLF line ends.
      const sql = readFileSync(packagePath("prisma/migrations", name, "migration.sql"), "utf8").replaceAll(
        "\r\n",
        "\n",
      );
      return { name, sql, checksum: sha256(sql) };
    });
}

/** Whether a recorded checksum is this migration's. Version 0.1.0 and Prisma's command line hash CRLF as they find it. */
export const hasChecksum = ({ sql, checksum }: Migration, recorded: string) =>
  recorded === checksum || recorded === sha256(sql.replaceAll("\n", "\r\n"));

export function refuseNewer(what: string, applied: string[], known: Migration[]): void {
  const unknown = applied.find((name) => !known.some((migration) => migration.name === name));
  if (unknown) {
    throw new Error(
      `${what} comes from a newer version of Touchstone (it has the migration ${unknown}). ` +
        "Nothing was changed. Upgrade Touchstone to use it.",
    );
  }
}

export async function appliedMigrations(client: pg.ClientBase): Promise<{ name: string; checksum: string }[]> {
  const { rows } = await client.query<{ name: string; checksum: string }>(
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL ORDER BY migration_name`,
  );
  return rows;
}

/** Applies the missing migrations, each in a transaction of its own, and records them as Prisma's command line does. */
export async function migrate(pool: pg.Pool, migrations: Migration[]): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query("SELECT pg_advisory_lock($1)", [MIGRATION_LOCK]);
    for (const migration of await pendingMigrations(client, migrations)) {
      await client.query("BEGIN");
      await applyMigration(client, migration);
      await client.query("COMMIT");
    }
    await installJobQueue(client);
  } finally {
    // Ending the session frees the lock and rolls back a migration that failed.
    client.release(true);
  }
}

/** Runs other work that makes tables, one process at a time: two that make the same table at once can deadlock. */
export async function oneProcessAtATime({ pool, kind }: Engine, work: () => Promise<void>): Promise<void> {
  // The embedded database has one process, and no connection to spare.
  if (kind === "embedded") return work();
  const client = await pool.connect();
  try {
    await client.query("SELECT pg_advisory_lock($1)", [MIGRATION_LOCK]);
    await work();
  } finally {
    client.release(true);
  }
}

/** SQLSTATEs: no right to create, and no schema that this user can see. */
const NO_PLACE_FOR_TABLES = ["42501", "3F000"];

async function createHistory(client: pg.ClientBase): Promise<void> {
  try {
    await client.query(`CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
    migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`);
  } catch (cause) {
    const { code = "", message } = cause as pg.DatabaseError;
    if (!NO_PLACE_FOR_TABLES.includes(code)) throw cause;
    throw new Error(
      `The user in DATABASE_URL cannot make tables in the schema public (${message}). Touchstone keeps them there, ` +
        "whatever the search_path. Make that user the database's owner, or grant it CREATE on the database and " +
        "USAGE and CREATE on the schema public.",
      { cause },
    );
  }
}

export async function pendingMigrations(client: pg.ClientBase, migrations: Migration[]): Promise<Migration[]> {
  await createHistory(client);
  const applied = new Map((await appliedMigrations(client)).map(({ name, checksum }) => [name, checksum]));
  if (applied.size && !migrations.some(({ name }) => applied.has(name))) {
    throw new Error(
      `The schema public of this database holds another program's migrations, such as ${[...applied.keys()][0]}. ` +
        "Nothing was changed. Give Touchstone a database of its own.",
    );
  }
  refuseNewer("This database", [...applied.keys()], migrations);
  const edited = migrations.find((it) => applied.has(it.name) && !hasChecksum(it, applied.get(it.name)!));
  if (edited) throw new Error(`The migration ${edited.name} differs from the one that this database applied.`);
  return migrations.filter(({ name }) => !applied.has(name));
}

export async function applyMigration(client: pg.ClientBase, { name, sql, checksum }: Migration): Promise<void> {
  await client.query(sql).catch((cause: Error) => {
    throw new Error(`The migration ${name} failed: ${cause.message}`, { cause });
  });
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, now(), 1)`,
    [randomUUID(), checksum, name],
  );
}
