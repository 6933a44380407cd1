import { existsSync } from "node:fs";
import { cp, mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { sha256 } from "@/lib/common/digest";
import { openDatabase } from "@/lib/server/platform/db";
import { migrate, readMigrations } from "@/lib/server/platform/db/migrate";
import { enqueueStored } from "@/lib/server/platform/jobs/enqueue";
import { emptyFolder, testPlace, unusedPlace } from "@/test/database";
import { backedUpTables } from "./catalog";
import { restoreBackup } from "./restore-backup";
import { writeBackup } from "./write-backup";

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});
afterEach(() => vi.unstubAllEnvs());

async function kept(making) {
  const place = await making;
  cleanUps.push(place.remove);
  return place.location;
}
const newPlace = () => kept(unusedPlace());

async function opened(location) {
  const database = await openDatabase(location);
  cleanUps.push(database.close);
  return database;
}

async function contents({ pool }) {
  const client = await pool.connect();
  const rows = {};
  for (const table of (await backedUpTables(client)).keys()) {
    rows[table] = (await client.query(`SELECT t::text FROM "${table}" t ORDER BY 1`)).rows;
  }
  client.release();
  return rows;
}

let location, source, folder, file, original;
beforeAll(async () => {
  location = await kept(testPlace());
  source = await opened(location);
  folder = (await kept(emptyFolder())).dataDir;
  file = path.join(folder, "first.gz");
  const { db } = source;
  const createdAt = new Date("2026-01-02T03:04:05.678Z");
  const name = 'Tab\t, "quote", back\\slash, line\n, \u2028 and 🙂';
  await db.orm.user.create({ data: { id: "b", email: "b@example.com", name, roles: ["admin", "owner"], createdAt } });
  await db.orm.user.create({
    data: { id: "a", email: "a@example.com", name: "", tasks: ["NULL", "{,}"], invitedById: "b", createdAt },
  });
  await db.orm.task.create({ data: { name: "first", state: { nested: [null, 1e-7] }, createdAt } });
  const verdict = {
    evaluatorId: 1,
    attempt: 1,
    declarationVersion: 1,
    verdict: "pass",
    counted: true,
    at: createdAt,
    receivedAt: createdAt,
  };
  const bytes = Uint8Array.from([0, 92, 255]);
  await db.orm.verdict.createMany({
    data: Array.from({ length: 5_001 }, (_, caseId) => ({ ...verdict, caseId, score: caseId / 7, textDigest: bytes })),
  });
  await db.orm.sharedSecret.create({ data: { id: 1, value: "never-in-a-backup" } });
  await enqueueStored(db, { name: "maintain-database", data: { waiting: true } });
  original = await contents(source);
  await writeBackup(location, file, createdAt);
});

test("a restore gives back every row, sequence, guard and waiting job, and no secret", async () => {
  const target = await newPlace();
  await restoreBackup(target, file);
  const restored = await opened(target);
  expect(await contents(restored)).toEqual(original);
  expect(
    (await restored.db.orm.task.create({ data: { name: "second", state: {}, createdAt: new Date() } })).id,
  ).toBeGreaterThan(1);
  await expect(restored.pool.query("DELETE FROM verdicts")).rejects.toThrow("append-only");
  await expect(restored.pool.query("UPDATE users SET invited_by_id = 'nobody'")).rejects.toThrow("foreign key");
  expect((await restored.pool.query("SELECT data->'data' AS data FROM pgboss.job")).rows).toEqual([
    { data: { waiting: true } },
  ]);
  expect(gunzipSync(await readFile(file)).includes("never-in-a-backup")).toBe(false);
});

test("a backup holds every table but the secret's, and one that a later version adds", async () => {
  await source.pool.query(`CREATE TABLE "a later one" AS SELECT 1 AS id`);
  const { counts } = await writeBackup(location, path.join(folder, "wider.gz"), new Date());
  const { rows } = await source.pool.query(`SELECT table_name AS name FROM information_schema.tables
    WHERE table_type = 'BASE TABLE' AND table_schema NOT IN ('pgboss', 'pg_catalog', 'information_schema')`);
  await source.pool.query(`DROP TABLE "a later one"`);
  const missing = rows.map(({ name }) => name).filter((name) => !(name in counts));
  expect([missing.sort(), counts["a later one"]]).toEqual([
    ["_prisma_migrations", "keyed_requests", "search_blocks", "shared_secret"],
    1,
  ]);
});

test("a backup taken during writes holds whole transactions only", async () => {
  let writing = true;
  const writer = (async () => {
    for (let id = 1; writing; id++) {
      await source.db.transaction(async (tx) => {
        await tx.orm.caseText.create({ data: { caseId: id, input: "1", output: "2" } });
        await tx.orm.verdictText.create({ data: { caseId: id, evaluatorId: 1, attempt: 1 } });
      });
    }
  })();
  await vi.waitFor(async () => expect(await source.db.orm.caseText.count()).toBeGreaterThan(0), 30_000);
  const { counts } = await writeBackup(location, path.join(folder, "busy.gz"), new Date()).finally(
    () => (writing = false),
  );
  await writer;
  expect(counts.case_texts).toBeGreaterThan(0);
  expect(counts.verdict_texts).toBe(counts.case_texts);
  expect(await source.db.orm.caseText.count()).toBeGreaterThan(counts.case_texts);
});

test("nothing is overwritten, neither a file nor a database", async () => {
  await expect(writeBackup(location, file, new Date())).rejects.toThrow("exists already");
  const used = await kept(testPlace());
  await (await openDatabase(used)).close();
  await expect(restoreBackup(used, file)).rejects.toThrow("overwrites nothing");
});

test("a folder that cannot be written to is named", async () => {
  const missing = path.join(folder, "missing");
  await expect(writeBackup(location, `${missing}/a.gz`, new Date())).rejects.toThrow(`write a backup in ${missing} `);
});

const edited = (change) => (bytes) => gzipSync(change(gunzipSync(bytes).toString()));
test.each([
  ["cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["edited", edited((text) => text.replace('"pass"', '"fail"'))],
  ["without its last line", edited((text) => text.slice(0, text.lastIndexOf('{"kind":"end"')))],
  ["of something else", () => "id,input\n"],
])("a file %s is refused before the target is touched", async (_, damage) => {
  const [damaged, dataDir] = [path.join(folder, "damaged.gz"), path.join(folder, "untouched")];
  await writeFile(damaged, damage(await readFile(file)));
  await expect(restoreBackup({ dataDir }, damaged)).rejects.toThrow("is damaged");
  expect(existsSync(dataDir)).toBe(false);
});

test("a later version upgrades what it restores, and an earlier one refuses its backups", async () => {
  const later = path.join(folder, "later");
  await cp("prisma/migrations", `${later}/prisma/migrations`, { recursive: true });
  await mkdir(`${later}/prisma/migrations/29990101000000_later`);
  await writeFile(
    `${later}/prisma/migrations/29990101000000_later/migration.sql`,
    "ALTER TABLE tasks RENAME name TO title",
  );
  await mkdir(`${later}/lib/server/platform`, { recursive: true });
  await symlink(path.resolve("lib/server/platform/db"), `${later}/lib/server/platform/db`);
  vi.stubEnv("TOUCHSTONE_PACKAGE_ROOT", later);
  const target = await newPlace();
  await restoreBackup(target, file);
  expect((await (await opened(target)).pool.query("SELECT title FROM tasks")).rows).toEqual([{ title: "first" }]);
  await writeBackup(target, `${later}.gz`, new Date());
  vi.unstubAllEnvs();
  await expect(restoreBackup(await newPlace(), `${later}.gz`)).rejects.toThrow("newer version");
});

test("a checkout with CRLF line ends has the same migrations, and the checksums that 0.1.0 took of one still hold", async () => {
  const migrations = readMigrations();
  const windows = path.join(folder, "windows");
  for (const { name, sql } of migrations) {
    const text = sql.replaceAll("\n", "\r\n");
    await mkdir(`${windows}/prisma/migrations/${name}`, { recursive: true });
    await writeFile(`${windows}/prisma/migrations/${name}/migration.sql`, text);
    await source.db.execute`UPDATE _prisma_migrations SET checksum = ${sha256(text)} WHERE migration_name = ${name}`;
  }
  vi.stubEnv("TOUCHSTONE_PACKAGE_ROOT", windows);
  expect(readMigrations()).toEqual(migrations);
  vi.unstubAllEnvs();

  await migrate(source.pool, migrations);
  const written = await writeBackup(location, `${windows}.gz`, new Date());
  expect(await restoreBackup(await newPlace(), `${windows}.gz`)).toEqual(written);
});
