import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdtemp, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import pg from "pg";
import { type Database, type DatabaseLocation, openDatabase } from "@/lib/server/platform/db";
import { EMBEDDED_POSTGRES } from "@/lib/server/platform/db/folder";
import { readMigrations } from "@/lib/server/platform/db/migrate";

export const testServerUrl = process.env.TEST_DATABASE_URL;

export type Place = { location: DatabaseLocation; remove(): Promise<void> };

/** A fresh, migrated database that `close()` also removes: on TEST_DATABASE_URL's server if set, else embedded. */
export async function openTestDatabase(): Promise<Database> {
  const { location, remove } = await testPlace();
  const database = await openDatabase(location);
  return { ...database, close: () => database.close().then(remove) };
}

/** Somewhere to open a database, for tests that open it more than once or from another process. */
export async function testPlace(): Promise<Place> {
  if (testServerUrl) return postgresPlace(testServerUrl, await postgresTemplate(testServerUrl));
  return embeddedPlace();
}

/** As `testPlace`, but with no migration applied, as a restore needs it. */
export const unusedPlace = (): Promise<Place> => (testServerUrl ? postgresPlace(testServerUrl) : emptyFolder());

export async function postgresPlace(serverUrl: string, template = "template1") {
  const name = `touchstone_test_${randomUUID().replaceAll("-", "")}`;
  await onServer(serverUrl, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  return {
    name,
    location: { url },
    remove: async () => void (await onServer(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`)),
  };
}

export async function embeddedPlace() {
  const place = await emptyFolder();
  await cp(await embeddedTemplate(), place.location.dataDir, { recursive: true });
  return place;
}

export async function emptyFolder() {
  const dataDir = await mkdtemp(path.join(tmpdir(), "touchstone-test-"));
  return { location: { dataDir }, remove: () => rm(dataDir, { recursive: true, force: true }) };
}

async function onServer(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(sql).finally(() => client.end());
}

/** A template is named after what is in it, so a new migration makes a new one. */
const templateKey = () =>
  createHash("sha256")
    .update(JSON.stringify([EMBEDDED_POSTGRES, readMigrations()]))
    .digest("hex")
    .slice(0, 16);

/** Creating a database takes seconds, and copying one does not. A template appears whole, by a rename, or not at all. */
async function embeddedTemplate() {
  const folder = path.join(tmpdir(), `touchstone-template-${templateKey()}`);
  if (existsSync(folder)) return folder;
  const draft = await emptyFolder();
  await (await openDatabase(draft.location)).close();
  // The rename fails when another process got there first, and its template is as good.
  await rename(draft.location.dataDir, folder).catch(draft.remove);
  return folder;
}

/** The same on a PostgreSQL server, where the template stays for later runs. */
async function postgresTemplate(serverUrl: string) {
  const name = `touchstone_template_${templateKey()}`;
  if ((await onServer(serverUrl, `SELECT FROM pg_database WHERE datname = '${name}'`)).rowCount) return name;
  const draft = await postgresPlace(serverUrl);
  await (await openDatabase(draft.location)).close();
  await onServer(serverUrl, `ALTER DATABASE ${draft.name} RENAME TO ${name}`).catch(draft.remove);
  return name;
}
