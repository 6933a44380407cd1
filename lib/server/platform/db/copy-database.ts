import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { waitForLock } from "fs-native-extensions";
import { openLockFile } from "./folder";

const LOG = "pg_wal";
const TRIES = 3;

/**
 * Copies the embedded database while its server goes on writing, as `pg_basebackup` does: the tables first and the
 * write-ahead log last. Opening the copy replays that log from the last checkpoint, which mends each page that changed
 * meanwhile. A new checkpoint may remove log that the copy needs, so it then starts again. If checkpoints keep coming,
 * the server waits for the copy.
 */
export async function copyDatabase({ databaseDir, busyFile }: { databaseDir: string; busyFile: string }, to: string) {
  async function betweenStatements<T>(work: () => Promise<T>) {
    const busy = await openLockFile(busyFile);
    try {
      await waitForLock(busy.fd);
      return await work();
    } finally {
      await busy.close();
    }
  }
  const lastCheckpoint = () => betweenStatements(() => readFile(path.join(databaseDir, "global", "pg_control")));

  async function copy() {
    await rm(to, { recursive: true, force: true });
    await copyFolder(databaseDir, to, LOG);
    await copyFolder(path.join(databaseDir, LOG), path.join(to, LOG));
  }

  for (let tried = 0; tried < TRIES; tried++) {
    const before = await lastCheckpoint();
    await copy();
    if (before.equals(await lastCheckpoint())) return;
  }
  await betweenStatements(copy);
}

/** Each file is read to wherever it ends, since it may grow, shrink or go meanwhile. The log records all three. */
async function copyFolder(from: string, to: string, except?: string) {
  await mkdir(to, { recursive: true, mode: 0o700 });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    if (entry.name === except) continue;
    const [source, target] = [path.join(from, entry.name), path.join(to, entry.name)];
    try {
      if (entry.isDirectory()) await copyFolder(source, target);
      else await pipeline(createReadStream(source, { highWaterMark: 2 ** 20 }), createWriteStream(target));
    } catch (error) {
      const { code, path: missing } = error as NodeJS.ErrnoException;
      if (code !== "ENOENT" || missing !== source) throw error;
    }
  }
}
