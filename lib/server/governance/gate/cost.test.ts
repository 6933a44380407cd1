import { describe, expect, test } from "vitest";
import { DAY_MS } from "@/lib/common/time";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { lockIngest, lockLedger } from "@/lib/server/platform/db/locks";
import { runImport } from "@/lib/server/work/imports/run-import";
import { aCase } from "@/test/builders";
import { testConsole } from "@/test/console";
import { testServerUrl } from "@/test/database";
import { governedTask } from "@/test/governance";
import { jsonl } from "@/test/import-samples";
import { uploadForm } from "@/test/imports";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { askGate } from "./ask-gate";

const app = testConsole();

async function taskWithCases() {
  const task = await governedTask(app);
  await task.earnHotl();
  const cases = [aCase("good", { a: "pass" }), aCase("bad", { a: "fail" }), aCase("unjudged")];
  await task.owner.post(`${task.path}/cases`, { cases });
  return task;
}

test("an answer takes three statements, also after gold that no sample drew", async () => {
  const task = await taskWithCases();
  await task.label({ passes: 10, fails: 10 });
  await runQueuedJobs(app.db, app.now);
  const { id: taskId } = await loadTask(app.db, task.name);
  await app.db.transaction((tx) => bumpGoldRevision(tx, taskId, []));

  let statements = 0;
  app.database.pool.on("acquire", () => statements++);
  const counted = [];
  for (const id of ["good", "bad", "unjudged", "good"]) {
    statements = 0;
    const { decision } = await askGate(app.context(), { task: task.name, id });
    counted.push(`${decision} ${statements}`);
  }
  expect(counted).toEqual(["allow 3", "block 3", "hold 3", "allow 2"]);
});

test("past 2,000 drawn cases a status rests for a tenth of a millisecond a case, and no longer", async () => {
  const task = await governedTask(app);
  await task.label({ passes: 1_600, fails: 500 });
  await task.trust();
  const long = { passes: 2, fails: 3, verdicts: () => ({ a: "pass" }), fields: { class: "long" } };
  await task.label({ ...long, before: () => task.gate("first", { a: "pass" }) });
  const ask = () => task.gate("long", { a: "pass" }, { class: "long" });
  expect(await ask()).not.toMatch("class_below");
  app.advance(220 / DAY_MS);
  expect(await ask()).toMatch("class_below");
});

test("an import of labels is not done until the statuses are stored, and a grader that fell is suspended", async () => {
  const task = await taskWithCases();
  const rows = Array.from({ length: 2_100 }, (_, id) => ({ id, input: id, output: id, a: "pass", gold: id % 4 > 0 }));
  const mapping = {
    ...{ task: task.name, id: "id", input: "input", output: "output", selection: "random" },
    verdicts: [{ column: "a", technique: "llm_judge", version: "a" }],
    labels: [{ column: "gold" }],
  };
  const { id } = await task.owner.post("/imports", uploadForm(mapping, jsonl(rows), "rows.jsonl"));
  await runImport.run({ db: app.db, now: app.now, signal: new AbortController().signal }, { id });
  const { evaluators } = await loadTask(app.db, task.name);
  const where = { evaluatorId: { in: evaluators.map((it) => it.id) }, class: "" };
  expect(await app.db.orm.standing.findMany({ where })).toMatchObject([{ status: "below" }]);
  expect((await task.read()).evaluators.filter((it) => it.suspended)).toMatchObject([{ version: "a" }]);
});

// The embedded database has one connection, so there a writer's transaction holds up everyone.
describe.runIf(testServerUrl)("on a PostgreSQL server", () => {
  test("it answers while a writer holds every lock of an import and twenty more batches wait", async () => {
    const task = await taskWithCases();
    // The stored statuses are now behind, and no job has run.
    await task.label({ passes: 10, fails: 10 });
    const { id: taskId } = await loadTask(app.db, task.name);
    const large = (batch) => Array.from({ length: 60 }, (_, at) => aCase(`${batch}-${at}`));
    let batches;
    const answers = await app.db.transaction(async (tx) => {
      await lockIngest(tx, task.name);
      await bumpGoldRevision(tx, taskId, []);
      await lockLedger(tx);
      batches = Array.from({ length: 20 }, (_, at) => task.owner.post(`${task.path}/cases`, { cases: large(at) }));
      const waiting = () => tx.query`SELECT 1 FROM pg_locks WHERE NOT granted AND classid = 1 AND objid = ${taskId}
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
      await expect.poll(async () => (await waiting()).length, { timeout: 20_000 }).toBeGreaterThan(1);
      return [await task.gate("good"), await task.gate("bad"), await task.gate("unjudged")];
    });
    expect(answers).toEqual(["allow passed", "block failed", "hold no_verdict"]);
    expect((await Promise.all(batches)).map(({ created }) => created)).toEqual(Array(20).fill(60));
  });
});
