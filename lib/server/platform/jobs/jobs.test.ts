import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { z } from "zod";
import type { Database } from "@/lib/server/platform/db";
import { maintainDatabase } from "@/lib/server/platform/maintenance/maintain-database";
import { openTestDatabase } from "@/test/database";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { defineJob } from "./define-job";
import { enqueue } from "./enqueue";
import { chooseJobs, LANES } from "./lanes";
import { readBacklog } from "./read-backlog";
import { startJobs } from "./worker";

let database: Database;
let seen: unknown[];
beforeEach(async () => {
  database = await openTestDatabase();
  seen = [];
});
afterEach(() => database.close());

const note = defineJob({ lane: "upkeep", payload: z.unknown(), name: "note", run: async (_, data) => seen.push(data) });
const until = (check) => vi.waitFor(check, { timeout: 90_000 });

test("a job exists only if its transaction commits", async () => {
  const { db } = database;
  await db.transaction((tx) => enqueue(tx, note, { kept: true }));
  const failing = db.transaction(async (tx) => {
    await enqueue(tx, note, { kept: false });
    throw new Error("undone");
  });
  await expect(failing).rejects.toThrow("undone");
  expect(await runQueuedJobs(db, new Date(), [note])).toEqual(["note"]);
  expect(seen).toEqual([{ kept: true }]);
});

test("waiting jobs with one key are one job, and a later job waits for its time", async () => {
  const { db } = database;
  const tomorrow = new Date(Date.now() + 86_400_000);
  await enqueue(db, note, "first", { singletonKey: "a" });
  await enqueue(db, note, "second", { singletonKey: "a" });
  await enqueue(db, note, "later", { startAfter: tomorrow });
  await runQueuedJobs(db, new Date(), [note]);
  expect(seen).toEqual(["first"]);
  await runQueuedJobs(db, tomorrow, [note]);
  expect(seen).toEqual(["first", "later"]);
});

test("two workers run each job once", async () => {
  const workers = [await startJobs(database, [note]), await startJobs(database, [note])];
  const numbers = Array.from({ length: 30 }, (_, index) => index);
  for (const number of numbers) await enqueue(database.db, note, number);
  await until(() => expect(seen.length).toBeGreaterThanOrEqual(30));
  await Promise.all(workers.map((worker) => worker.stop()));
  expect(seen.toSorted((a, b) => a - b)).toEqual(numbers);
});

test("workers that start at once on a new database all start", async () => {
  const yearly = ["a", "b", "c", "d"].map((name) =>
    defineJob({ lane: "upkeep", payload: z.unknown(), name, cron: "0 0 1 1 *", run: async () => {} }),
  );
  const workers = await Promise.all(yearly.map(() => startJobs(database, yearly)));
  await Promise.all(workers.map((worker) => worker.stop()));
  expect((await database.pool.query("SELECT FROM pgboss.schedule")).rowCount).toBe(yearly.length);
});

test("a job that fails is tried again, and a scheduled one runs", async () => {
  const flaky = defineJob({
    lane: "upkeep",
    payload: z.unknown(),
    name: "flaky",
    run: async () => expect(seen.push("flaky")).toBeGreaterThan(1),
  });
  let ticks = 0;
  const tick = defineJob({
    lane: "upkeep",
    payload: z.unknown(),
    name: "tick",
    cron: "* * * * *",
    run: async () => ticks++,
  });
  const worker = await startJobs(database, [flaky, tick]);
  await enqueue(database.db, flaky);
  await until(() => expect([seen.length, ticks > 0]).toEqual([2, true]));
  await worker.stop();
});

test("a job that a stop interrupts is run by the next worker", async () => {
  const endless = defineJob({
    lane: "upkeep",
    payload: z.unknown(),
    name: "note",
    run: ({ signal }) => new Promise((_, reject) => seen.push("begun") && signal.addEventListener("abort", reject)),
  });
  const first = await startJobs(database, [endless]);
  await enqueue(database.db, note, "resumed");
  await until(() => expect(seen).toEqual(["begun"]));
  await first.stop();
  const handedBack = await database.pool.query("SELECT retry_count, start_after <= now() AS due FROM pgboss.job");
  expect(handedBack.rows).toEqual([{ retry_count: 0, due: true }]);
  const second = await startJobs(database, [note]);
  await until(() => expect(seen).toEqual(["begun", "resumed"]));
  await second.stop();
});

test("jobs that hang on one target hold up no other target and no other lane, and show as a backlog", async () => {
  const { db } = database;
  const inLane = (lane) =>
    defineJob({
      name: `in-${lane}`,
      lane,
      payload: z.object({ target: z.int().optional() }),
      async run({ signal }, { target }) {
        if (target === 1) await new Promise((_, reject) => signal.addEventListener("abort", reject));
        seen.push(`${lane} ${target}`);
      },
    });
  const [hook, judge, file] = ["webhooks", "judges", "imports"].map(inLane);
  const dueAt = new Date(Date.now() - 90_000);
  for (let count = 0; count < 40; count++) {
    for (const job of [hook, judge]) await enqueue(db, job, { target: 1 }, { startAfter: dueAt });
  }
  await enqueue(db, hook, { target: 2 }, { startAfter: new Date(Date.now() + 86_400_000) });
  const worker = await startJobs(database, [hook, judge, file]);
  for (const job of [hook, judge]) await enqueue(db, job, { target: 2 });
  await enqueue(db, file, {});
  await until(() => expect(seen.toSorted()).toEqual(["imports undefined", "judges 2", "webhooks 2"]));
  await until(async () => {
    const lanes = Object.fromEntries((await readBacklog(db)).map((it) => [it.lane, it]));
    expect(lanes).toMatchObject({
      webhooks: { due: 38, running: 2, later: 1, oldest: { job: "in-webhooks", dueAt: dueAt.toISOString() } },
      judges: { due: 32, running: 8, later: 0 },
      imports: { due: 0, running: 0, oldest: null },
    });
    expect(lanes.judges.oldest.waitedSeconds).toBeGreaterThan(89);
  });
  await worker.stop();
});

test("the last slot of a lane goes to the group that has least, however old the others' jobs are", () => {
  const jobsOf = (group, length) => Array.from({ length }, () => ({ lane: "judges", group }));
  const running = ["a", "b", "c", "d"].flatMap((group) => jobsOf(group, LANES.judges.slots / 4)).slice(1);
  expect(chooseJobs([...jobsOf("a", 5), ...jobsOf("new", 5)], running)).toEqual(jobsOf("new", 1));
});

test("maintenance gives the planner a grown table's size, and frees dead rows", async () => {
  const { db, pool, kind } = database;
  await pool.query("CREATE TABLE grown WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 5000) AS n");
  await pool.query("DELETE FROM grown WHERE n > 2000; SELECT pg_stat_force_next_flush()");
  await maintainDatabase.run({ db, now: new Date(), signal: new AbortController().signal });
  const { rows } = await pool.query("SELECT reltuples, relallvisible FROM pg_class WHERE relname = 'grown'");
  expect(rows[0].reltuples).toBe(2000);
  if (kind === "embedded") expect(rows[0].relallvisible).toBeGreaterThan(0);
});

test("maintenance frees the space of a few long values", async () => {
  const { db, pool } = database;
  await pool.query("CREATE TABLE long_values (bytes bytea) WITH (autovacuum_enabled = off)");
  await pool.query("ALTER TABLE long_values ALTER COLUMN bytes SET STORAGE EXTERNAL");
  await pool.query("INSERT INTO long_values SELECT repeat('a', 2000000)::bytea");
  await pool.query("DELETE FROM long_values; SELECT pg_stat_force_next_flush()");
  await maintainDatabase.run({ db, now: new Date(), signal: new AbortController().signal });
  expect(
    (await pool.query("SELECT FROM pg_stat_user_tables WHERE relname = 'long_values' AND vacuum_count > 0")).rowCount,
  ).toBe(1);
});
