import { existsSync } from "node:fs";
import { type FileHandle, mkdir, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "fs-native-extensions";
import { readMigrations, refuseNewer } from "./migrate";

/** The PostgreSQL inside the pinned PGlite. No other major version can read its files. */
export const EMBEDDED_POSTGRES = "19";

/** Long enough for a process that was just killed to be gone. */
const LOCK_WAIT_MS = 3000;

class FolderInUse extends Error {}

export const layoutOf = (dataDir: string) => ({
  databaseDir: path.join(dataDir, "database"),
  versionFile: path.join(dataDir, "version.json"),
  busyFile: path.join(dataDir, "busy.lock"),
});

/** Takes the data folder for this process alone, having checked that this version may open it. */
export async function claimFolder(dataDir: string) {
  const { databaseDir, versionFile, busyFile } = layoutOf(dataDir);
  const unfinished = path.join(dataDir, "database.unfinished");
  const migrations = readMigrations();

  // Merely opening the database writes to it, so its version is kept beside it as well.
  if (existsSync(/* turbopackIgnore: true */ versionFile)) {
    const found = JSON.parse(await readFile(/* turbopackIgnore: true */ versionFile, "utf8")) as {
      postgres: string;
      migrations: string[];
    };
    refuseNewer(`The data folder ${dataDir}`, found.migrations, migrations);
    if (found.postgres !== EMBEDDED_POSTGRES) {
      throw new Error(
        `The data folder ${dataDir} holds PostgreSQL ${found.postgres} files, and this version of Touchstone reads ` +
          `${EMBEDDED_POSTGRES}. Nothing was changed. Back it up with the version that wrote it, then restore.`,
      );
    }
  }

  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const lock = await lockFolder(dataDir);
  // A first start that was cut short leaves part of a database, which never held any data.
  if (existsSync(unfinished)) await rm(databaseDir, { recursive: true, force: true });
  const isNew = !existsSync(/* turbopackIgnore: true */ databaseDir);
  if (isNew) await writeFile(unfinished, "");

  return {
    databaseDir,
    busyFile,
    isNew,
    release: () => lock.close(),
    async markReady() {
      if (isNew) {
        const entries = await readdir(/* turbopackIgnore: true */ databaseDir, {
          recursive: true,
          withFileTypes: true,
        });
        for (const entry of entries) if (entry.isFile()) await flush(path.join(entry.parentPath, entry.name));
        await rm(unfinished);
      }
      const version = { postgres: EMBEDDED_POSTGRES, migrations: migrations.map(({ name }) => name) };
      await writeFile(`${versionFile}.new`, JSON.stringify(version, null, 2), { flush: true });
      await rename(`${versionFile}.new`, versionFile);
    },
  };
}

/** For reading too: Windows locks no file that is open only for appending. */
export const openLockFile = (file: string) => open(file, "a+", 0o600);

/** The kernel holds this lock: it lasts while its process is paused or busy, and ends the moment that it dies. */
async function lockFolder(dataDir: string): Promise<FileHandle> {
  const file = await openLockFile(path.join(dataDir, "lock"));
  const deadline = Date.now() + LOCK_WAIT_MS;
  while (!tryLock(file.fd)) {
    if (Date.now() > deadline) {
      await file.close();
      throw new FolderInUse(
        `The data folder ${dataDir} is locked: it is already in use by another Touchstone process. Stop that one, ` +
          "or set TOUCHSTONE_DATA_DIR to another folder. To run several processes, give them a DATABASE_URL.",
      );
    }
    await sleep(100);
  }
  return file;
}

async function flush(file: string): Promise<void> {
  const handle = await open(file, "r+");
  await handle.sync().finally(() => handle.close());
}
