import { constants, existsSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import path from "node:path";
import { tryLock, waitForLock } from "fs-native-extensions";
import type pg from "pg";
import { type DatabaseLocation, openEngine } from ".";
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

/**
 * The embedded database has one connection, and its server needs it. So its files are copied between two statements,
 * which is all that the server waits for, and the copy is opened as after a crash.
 */
async function readCopy<T>(dataDir: string, read: Reader<T>): Promise<T> {
  const source = layoutOf(dataDir);
  if (!existsSync(source.versionFile)) {
    throw new Error(
      `There is no database in ${dataDir}. Set TOUCHSTONE_DATA_DIR or DATABASE_URL as the server has it.`,
    );
  }
  const copyDir = path.join(dataDir, "snapshot");
  const removeCopy = () => rm(copyDir, { recursive: true, force: true });
  const turn = await openLockFile(`${copyDir}.lock`);
  if (!tryLock(turn.fd)) {
    await turn.close();
    throw new Error(`Another backup of ${dataDir} is running.`);
  }
  try {
    await removeCopy();
    await copyBetweenStatements(source, layoutOf(copyDir));
    return await readInOneTransaction({ dataDir: copyDir }, read);
  } finally {
    await removeCopy();
    await turn.close();
  }
}

async function copyBetweenStatements(
  from: ReturnType<typeof layoutOf>,
  to: ReturnType<typeof layoutOf>,
): Promise<void> {
  const busy = await openLockFile(from.busyFile);
  try {
    await waitForLock(busy.fd);
    await cp(from.databaseDir, to.databaseDir, { recursive: true, mode: constants.COPYFILE_FICLONE });
    await cp(from.versionFile, to.versionFile);
  } finally {
    await busy.close();
  }
}
