import { readSettings } from "@/lib/server/platform/config/settings";
import { createHandle, type Db } from "./handle";
import { openEmbedded } from "./embedded";
import { migrate, readMigrations } from "./migrate";
import { type Engine, openPostgres } from "./postgres";

export { Prisma } from "./generated/client";
export { pipeline, type Db, type Tx } from "./handle";
export { PREPARED } from "./send";
export { executeStatement, mapResult, queryStatement, type Statement } from "./statement";
export type Database = Engine & { db: Db };
export type DatabaseLocation = { url: string } | { dataDir: string };

/** Connects without migrating. */
export function openEngine(location: DatabaseLocation): Promise<Engine> {
  return "url" in location ? openPostgres(location.url) : openEmbedded(location.dataDir);
}

export async function openDatabase(location: DatabaseLocation): Promise<Database> {
  const engine = await openEngine(location);
  try {
    await migrate(engine.pool, readMigrations());
  } catch (error) {
    await engine.close();
    throw error;
  }
  const db = createHandle(engine.pool);
  return { ...engine, db, close: () => db.disconnect().then(engine.close) };
}

export function configuredLocation({ databaseUrl, dataDir } = readSettings()): DatabaseLocation {
  return databaseUrl ? { url: databaseUrl } : { dataDir };
}
