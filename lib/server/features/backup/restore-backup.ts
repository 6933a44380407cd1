import type pg from "pg";
import { type DatabaseLocation, openDatabase, openEngine } from "@/lib/server/platform/db";
import {
  applyMigration,
  hasChecksum,
  type Migration,
  pendingMigrations,
  readMigrations,
  refuseNewer,
} from "@/lib/server/platform/db/migrate";
import { enqueueStored } from "@/lib/server/platform/jobs/enqueue";
import { analyze } from "@/lib/server/platform/maintenance/maintain-database";
import { checkBackup, type Header, readParts, type Rows, type Summary } from "./backup-file";
import { backedUpTables, type Column, identifier, isInstalled, ledgerHeadOf } from "./catalog";

/**
 * Fills a new database from a backup, wholly or not at all. The rows go into the tables as they were when the backup
 * was made, and the migrations since then run on them as in any upgrade.
 */
export async function restoreBackup(location: DatabaseLocation, file: string): Promise<Summary> {
  const { header, summary } = await checkBackup(file);
  const migrations = migrationsOf(header, file);
  const engine = await openEngine(location);
  const client = await engine.pool.connect();
  try {
    await client.query("BEGIN");
    if (await isInstalled(client)) {
      throw new Error(
        "Touchstone has already used this database, and a restore overwrites nothing. " +
          "Point TOUCHSTONE_DATA_DIR at a new folder, or DATABASE_URL at a new database.",
      );
    }
    for (const migration of await pendingMigrations(client, migrations)) await applyMigration(client, migration);
    await restoreRows(client, file);
    await verifyRestored(client, summary);
    for (const [name, value] of Object.entries(summary.sequences)) {
      await client.query("SELECT setval($1, $2)", [identifier(name), value]);
    }
    await client.query("COMMIT");
  } finally {
    client.release(true);
    await engine.close();
  }
  await resume(location, summary);
  return summary;
}

function migrationsOf({ migrations: used }: Header, file: string): Migration[] {
  const known = readMigrations();
  refuseNewer(
    file,
    used.map(({ name }) => name),
    known,
  );
  return used.map(({ name, checksum }) => {
    const migration = known.find((it) => it.name === name)!;
    if (!hasChecksum(migration, checksum)) throw new Error(`The migration ${name} differs from the one in ${file}.`);
    return migration;
  });
}

/** Foreign keys are taken off while the rows go in, in any order. Putting them back checks every row. */
async function restoreRows(client: pg.ClientBase, file: string): Promise<void> {
  const tables = await backedUpTables(client);
  const names = [...tables.keys()].map(identifier);
  const { rows: keys } = await client.query<{ owner: string; name: string; definition: string }>(`
    SELECT conrelid::regclass::text AS owner, quote_ident(conname) AS name, pg_get_constraintdef(oid) AS definition
    FROM pg_constraint WHERE contype = 'f' AND connamespace = 'public'::regnamespace`);
  for (const { owner, name } of keys) await client.query(`ALTER TABLE ${owner} DROP CONSTRAINT ${name}`);
  // Rows that a migration or a trigger would add are in the backup already.
  for (const name of names) await client.query(`ALTER TABLE ${name} DISABLE TRIGGER USER; DELETE FROM ${name}`);
  for await (const part of readParts(file)) {
    if (part.kind === "rows") await insert(client, part, tables.get(part.table) ?? []);
  }
  for (const name of names) await client.query(`ALTER TABLE ${name} ENABLE TRIGGER USER`);
  for (const { owner, name, definition } of keys)
    await client.query(`ALTER TABLE ${owner} ADD CONSTRAINT ${name} ${definition}`);
}

async function insert(client: pg.ClientBase, { table, columns, rows }: Rows, known: Column[]): Promise<void> {
  const cells = columns.map((name, at) => {
    const column = known.find((it) => it.name === name);
    if (!column) throw new Error(`The backup holds ${table}.${name}, which its migrations do not make.`);
    return `(cells->>${at})::${column.type}`;
  });
  await client.query(
    `INSERT INTO ${identifier(table)} (${columns.map(identifier).join(", ")}) OVERRIDING SYSTEM VALUE
     SELECT ${cells.join(", ")} FROM jsonb_array_elements($1::jsonb) AS cells`,
    [JSON.stringify(rows)],
  );
}

async function verifyRestored(client: pg.ClientBase, { counts, ledgerHead }: Summary): Promise<void> {
  for (const [table, expected] of Object.entries(counts)) {
    const { rows } = await client.query<{ count: string }>(`SELECT count(*) FROM ${identifier(table)}`);
    const found = Number(rows[0]?.count);
    if (found !== expected) throw new Error(`${table} should have ${expected} rows, and has ${found}.`);
  }
  if ((await ledgerHeadOf(client)) !== ledgerHead)
    throw new Error("The restored ledger does not end as the backup's does.");
}

/** Upgrades the restored database, and queues again the work that was in hand. */
async function resume(location: DatabaseLocation, { jobs }: Summary): Promise<void> {
  const { db, close } = await openDatabase(location);
  try {
    for (const { startAfter, ...job } of jobs) await enqueueStored(db, job, { startAfter: new Date(startAfter) });
    await analyze(db);
  } finally {
    await close();
  }
}
