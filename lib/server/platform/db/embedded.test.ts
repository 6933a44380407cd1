import { constants } from "node:fs";
import { readdir, readFile, readlink, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { embeddedPlace } from "@/test/database";
import { openEmbedded } from "./embedded";
import { EMBEDDED_POSTGRES } from "./folder";
import { readSnapshot } from "./snapshot";

async function folder() {
  const { location, remove } = await embeddedPlace();
  onTestFinished(remove);
  return location.dataDir;
}

test("every commit reaches the disk", async () => {
  const engine = await openEmbedded(await folder());
  await engine.pool.query("CREATE TABLE notes (id int)");
  for (let id = 0; id < 20; id++) {
    const before = engine.syncs();
    await engine.pool.query("INSERT INTO notes VALUES ($1)", [id]);
    expect(engine.syncs()).toBeGreaterThan(before);
  }
  await engine.close();
});

test.each(["VACUUM", "CHECKPOINT"])(
  "a copy made during writes and %s is whole, and has each commit",
  async (chore) => {
    const dataDir = await folder();
    const { pool, close } = await openEmbedded(dataDir);
    // The copy is mended from the log, which must therefore hold every change and a whole image of each changed page.
    const { rows } = await pool.query("SELECT current_setting('wal_level') a, current_setting('full_page_writes') b");
    expect(rows).toEqual([{ a: "replica", b: "on" }]);
    await pool.query("CREATE TABLE notes (id int PRIMARY KEY, round int); CREATE TABLE rounds (round int)");
    let [committed, isCopying] = [0, true];
    async function writeRound() {
      await pool.query(`DROP TABLE IF EXISTS passing; CREATE TABLE passing AS SELECT 1 AS n; DELETE FROM notes;
      INSERT INTO notes SELECT n, ${committed + 1} FROM generate_series(1, 500) n; INSERT INTO rounds VALUES (${committed + 1})`);
      committed++;
      await pool.query(chore === "VACUUM" ? "VACUUM notes" : chore);
    }
    await writeRound();
    const writing = (async () => {
      while (isCopying) await writeRound().then(() => sleep(20));
    })();
    const copied = await readSnapshot({ dataDir }, async (client) => {
      isCopying = false;
      return client.query(`SELECT count(*)::int AS notes, (SELECT count(*)::int FROM passing) AS passing,
      bool_and(round = (SELECT count(*) FROM rounds)) AS "ofLastRound" FROM notes WHERE id > 0`);
    }).finally(() => (isCopying = false));
    await writing.finally(close);
    expect(copied.rows).toEqual([{ notes: 500, passing: 1, ofLastRound: true }]);
  },
  120_000,
);

test("a folder has one user at a time", async () => {
  const dataDir = await folder();
  const first = await openEmbedded(dataDir);
  await expect(openEmbedded(dataDir)).rejects.toThrow("in use by another Touchstone process");
  await first.close();
  await (await openEmbedded(dataDir)).close();
});

test.runIf(process.platform === "linux")("lock files are open for reading too, as Windows needs", async () => {
  const dataDir = await folder();
  const engine = await openEmbedded(dataDir);
  const modes = {};
  for (const fd of await readdir("/proc/self/fd")) {
    const file = await readlink(`/proc/self/fd/${fd}`).catch(() => "");
    if (path.dirname(file) !== dataDir) continue;
    const [, flags] = /flags:\s*(\d+)/.exec(await readFile(`/proc/self/fdinfo/${fd}`, "utf8"));
    modes[path.basename(file)] = parseInt(flags, 8) & constants.O_RDWR;
  }
  await engine.close();
  expect(modes).toEqual({ lock: constants.O_RDWR, "busy.lock": constants.O_RDWR });
});

test("the recorded PostgreSQL version is the one that PGlite writes", async () => {
  expect((await readFile(path.join(await folder(), "database/PG_VERSION"), "utf8")).trim()).toBe(EMBEDDED_POSTGRES);
});

test.each([
  [{ postgres: EMBEDDED_POSTGRES, migrations: ["29990101000000_later"] }, "newer version"],
  [{ postgres: "99", migrations: [] }, "PostgreSQL 99"],
])("a folder from another version is refused untouched: %j", async (version, message) => {
  const dataDir = await folder();
  await writeFile(path.join(dataDir, "version.json"), JSON.stringify(version));
  const changeTimes = async () => {
    const files = await readdir(dataDir, { recursive: true });
    return Promise.all(files.map(async (file) => [file, (await stat(path.join(dataDir, file))).mtimeMs]));
  };
  const before = await changeTimes();
  await expect(openEmbedded(dataDir)).rejects.toThrow(message);
  expect(await changeTimes()).toEqual(before);
});
