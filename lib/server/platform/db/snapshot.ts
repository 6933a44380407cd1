import { existsSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import path from "node:path";
import { tryLock } from "fs-native-extensions";
import type pg from "pg";
import { type DatabaseLocation, openEngine } from ".";
import { copyDatabase } from "./copy-database";
import { layoutOf, openLockFile } from "./folder";

type Reader<T> = (client: pg.ClientBase) => Promise<T>;

/** Reads the database as it was at one instant, for however long it takes, while a server goes on using it. */
export function readSnapshot<T>(location: DatabaseLocation, read: Reader<T>): Promise<T> {
  return "url" in location ? readInOneTransaction(location, read) : readCopy(location.dataDir, read);
}

async function readInOneTransaction<T>(location: DatabaseLocation, read: Reader<T>): Promise<T> {
  const engine = await openEngine(location);
  const client = await engine.pool.connect();
  try {
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    return await read(client);
  } finally {
    client.release(true);
    await engine.close();
  }
}

/** The embedded database has one connection, and its server needs it. So a copy of its files is read. */
async function readCopy<T>(dataDir: string, read: Reader<T>): Promise<T> {
  const source = layoutOf(dataDir);
  if (!existsSync(source.versionFile)) {
    throw new Error(
      `There is no database in ${dataDir}. Set TOUCHSTONE_DATA_DIR or DATABASE_URL as the server has it.`,
    );
  }
  const copyDir = path.join(dataDir, "snapshot");
  const copy = layoutOf(copyDir);
  const removeCopy = () => rm(copyDir, { recursive: true, force: true });
  const turn = await openLockFile(`${copyDir}.lock`);
  if (!tryLock(turn.fd)) {
    await turn.close();
    throw new Error(`Another backup of ${dataDir} is running.`);
  }
  try {
    await removeCopy();
    await copyDatabase(source, copy.databaseDir);
    await cp(source.versionFile, copy.versionFile);
    return await readInOneTransaction({ dataDir: copyDir }, read);
  } finally {
    await removeCopy();
    await turn.close();
  }
}
