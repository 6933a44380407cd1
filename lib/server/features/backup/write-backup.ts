import { existsSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import type pg from "pg";
import type { DatabaseLocation } from "@/lib/server/platform/db";
import { JOB_QUEUE } from "@/lib/server/platform/db/job-queue";
import { appliedMigrations } from "@/lib/server/platform/db/migrate";
import { readSnapshot } from "@/lib/server/platform/db/snapshot";
import manifest from "@/package.json";
import { checkBackup, type Part, type Rows, type Summary, writeParts } from "./backup-file";
import { backedUpTables, type Column, identifier, isInstalled, ledgerHeadOf } from "./catalog";

const BATCH = { rows: 5_000, bytes: 16 * 1024 * 1024 };

/** Writes the database as it is at this instant. The file gets its name only once it has been read back whole. */
export async function writeBackup(location: DatabaseLocation, file: string, now: Date): Promise<Summary> {
  if (existsSync(file)) throw new Error(`${file} exists already. Choose another name.`);
  const draft = `${file}.partial`;
  await writeFile(draft, "", { mode: 0o600 }).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(
      `Cannot write a backup in ${path.resolve(file, "..")} (${cause.code}). Name a file in a folder that you can write to.`,
      { cause },
    );
  });
  try {
    await readSnapshot(location, (client) => writeParts(draft, partsOf(client, now)));
    const { summary } = await checkBackup(draft);
    await rename(draft, file);
    return summary;
  } finally {
    await rm(draft, { force: true });
  }
}

async function* partsOf(client: pg.ClientBase, now: Date): AsyncGenerator<Part> {
  if (!(await isInstalled(client))) throw new Error("This database holds no Touchstone data.");
  // A server may be set to write values in ways that another would read differently.
  await client.query("SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex");
  const migrations = await appliedMigrations(client);
  yield { kind: "touchstone-backup", version: manifest.version, createdAt: now.toISOString(), migrations };

  const counts: Summary["counts"] = {};
  for (const [table, columns] of await backedUpTables(client)) {
    counts[table] = 0;
    for await (const batch of batchesOf(client, table, columns)) {
      counts[table] += batch.rows.length;
      yield batch;
    }
  }
  const sequences = await client.query<{ name: string; value: string }>(
    "SELECT sequencename AS name, last_value AS value FROM pg_sequences WHERE schemaname = 'public' AND last_value > 0",
  );
  const jobs = await client.query<Summary["jobs"][number]>(
    `SELECT data->>'name' AS name, data->'data' AS data, to_json(start_after) AS "startAfter"
     FROM pgboss.job WHERE name = $1 AND state <= 'active' ORDER BY created_on`,
    [JOB_QUEUE],
  );
  yield {
    kind: "summary",
    counts,
    sequences: Object.fromEntries(sequences.rows.map(({ name, value }) => [name, value])),
    ledgerHead: await ledgerHeadOf(client),
    jobs: jobs.rows,
  };
}

async function* batchesOf(client: pg.ClientBase, table: string, columns: Column[]): AsyncGenerator<Rows> {
  const size = await batchSize(client, table, columns);
  const cells = columns.map(({ name }) => `${identifier(name)}::text`);
  await client.query(`DECLARE backup NO SCROLL CURSOR FOR SELECT ${cells.join(", ")} FROM ${identifier(table)}`);
  for (;;) {
    const { rows } = await client.query<(string | null)[]>({ text: `FETCH ${size} FROM backup`, rowMode: "array" });
    if (rows.length === 0) break;
    yield { kind: "rows", table, columns: columns.map(({ name }) => name), rows };
  }
  await client.query("CLOSE backup");
}

/** Few enough rows to fit in memory, were they all as wide as the table's widest. */
async function batchSize(client: pg.ClientBase, table: string, columns: Column[]): Promise<number> {
  const widths = columns
    .filter(({ type }) => ["text", "bytea", "jsonb"].includes(type))
    .map(({ name, type }) => `coalesce(octet_length(${identifier(name)}${type === "jsonb" ? "::text" : ""}), 0)`);
  const { rows } = await client.query<{ widest: number | null }>(
    `SELECT max(${["1", ...widths].join(" + ")}) AS widest FROM ${identifier(table)}`,
  );
  return Math.min(BATCH.rows, Math.ceil(BATCH.bytes / (rows[0]?.widest ?? 1)));
}
