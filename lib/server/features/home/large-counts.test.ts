import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { LIMITS } from "@/lib/common/limits";
import { withQuery } from "@/lib/common/paths";
import { calibrate, calibrating } from "@/lib/rules/calibration/calibrate";
import { isWorking } from "@/lib/rules/calibration/calibration-data";
import { statusOf } from "@/lib/rules/calibration/status";
import { JUDGE_ORDERS, overviewRows, toView } from "@/lib/rules/dashboards/overview-rows";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { getMetrics } from "@/lib/server/features/metrics/get-metrics";
import { byteCache } from "@/lib/server/platform/cache/byte-cache";
import { runImport } from "@/lib/server/work/imports/run-import";
import { aCase, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { drawnCase, JUDGE, NEW_JUDGE, NOW, sampleFacts } from "@/test/evidence";
import { jsonl } from "@/test/import-samples";
import { uploadForm } from "@/test/imports";
import { flawless, judgedTask } from "@/test/judged";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { getHome } from "./get-home";
import { getOverview } from "./get-overview";

const app = testConsole();

/** Caches belong to a handle, so a copy is like a process that has just started. */
const coldContext = () => ({ ...app.context(), db: { ...app.db } });

describe("lists of tasks", () => {
  const figures = ({ key, status, explanation, calibrationAgeDays, tpr, tnr }) => ({
    key,
    status,
    explanation,
    calibrationAgeDays,
    tpr,
    tnr,
  });

  test("give what Calibration gives after every kind of change, from memory, from the store or anew", async () => {
    const task = await judgedTask(app);
    const { owner, path, name } = task;
    const judgesIn = ({ tasks }) => tasks.find((it) => it.task === name).graders.map(figures);
    async function read() {
      const expected = (await owner.get(`${path}/calibration`)).evaluators.map(figures);
      const lists = [await owner.get("/home"), await owner.get("/overview"), await getHome(coldContext(), {})];
      for (const list of lists) expect(judgesIn(list)).toEqual(expected);
      await owner.post(`${path}/monitor`);
      expect(judgesIn(await getHome(coldContext(), {})).map((it) => it.status)).toEqual([expected[0].status]);
      return expected[0];
    }
    expect((await read()).status).toBe("uncalibrated");
    await task.labelled(20, [14, "fail", "fail"], [1, "fail", "pass"], [40, "pass", "pass"]);
    expect((await read()).explanation).toContain("Every case has been drawn");
    await task.send(10, ...flawless(), ...flawless());
    expect((await read()).explanation).not.toContain("Every case has been drawn");
    await task.label();
    expect((await read()).status).toBe("meets");
    app.advance(200);
    expect((await read()).status).toBe("stale");
    app.advance(-200);
    expect((await read()).status).toBe("meets");
    await owner.patch(`${path}/policy`, { maxCalibrationAgeDays: 5 });
    expect((await read()).status).toBe("stale");
    await task.labelled(1, [40, "fail", "pass"], [40, "pass", "pass"]);
    expect((await read()).status).toBe("below");

    const listed = (await owner.get("/overview")).tasks.find((it) => it.task === name);
    expect(listed).toMatchObject({ caseCount: 295, queued: 0, disputed: 0, graders: [{ alarmStands: true }] });
    expect(listed.graders[0].trend).toEqual([
      { to: "2026-05-12", pairs: 55, tpr: 0.933, tnr: 1 },
      { to: "2026-05-22", pairs: 160, tpr: 1, tnr: 1 },
      { to: "2026-05-31", pairs: 80, tpr: 0, tnr: 1 },
    ]);
  });

  test("Home's first rows are those of the whole table in every order, and only their tasks are sent", async () => {
    const names = [];
    for (const misses of [0, 25, 3, 12]) {
      const task = await judgedTask(app, { judges: ["a", "b"] });
      const run = (count, gold, a) => [count, gold, { a, b: gold }];
      const abstentions = run(1 + ((misses * 7) % 10), "pass", "insufficient-evidence");
      await task.labelled(1, run(30 - misses, "fail", "fail"), run(misses + 1, "fail", "pass"), abstentions);
      names.push(task.name);
    }
    const reader = await app.person("owner", { tasks: names });
    const whole = await reader.get("/overview");
    const firstRows = ({ tasks }, query) =>
      overviewRows(tasks, toView(query))
        .slice(0, query.rows)
        .map(({ task, judge }) => [task.task, judge?.key, judge?.recent, task.progress]);
    const orders = ["name", ...Object.keys(JUDGE_ORDERS)].flatMap((sort) => [{ sort }, { sort, order: "desc" }]);
    for (const view of [{}, { q: names[2] }, { show: "attention" }, ...orders]) {
      const query = { ...view, rows: 2 };
      const page = await reader.get(withQuery("/overview", query));
      expect(firstRows(page, query)).toEqual(firstRows(whole, query));
      expect(page.tasks).toHaveLength(new Set(firstRows(whole, query).map(([name]) => name)).size);
      expect(page.totals).toEqual({ tasks: 4, simulated: 0, rows: overviewRows(whole.tasks, toView(query)).length });
      expect(page.attention.map(({ task }) => task).sort()).toEqual(names.slice(1).sort());
    }
  });

  test("take as many statements for six tasks as for two, in a process that has just started", async () => {
    const counts = [];
    for (const more of [1, 4]) {
      for (let n = 0; n < more; n++) {
        const task = await judgedTask(app);
        await task.labelled(1, [2, "fail", "fail"]);
        await task.owner.post(`${task.path}/monitor`);
      }
      let statements = 0;
      const count = () => statements++;
      app.database.pool.on("acquire", count);
      for (const list of [getHome, getOverview, getMetrics]) await list(coldContext(), {});
      app.database.pool.off("acquire", count);
      counts.push(statements);
    }
    expect(counts[1]).toBe(counts[0]);
  });
});

test("a cache keeps any number of small entries, and one of any size beside them", () => {
  const cache = byteCache("views", ({ bytes }) => bytes);
  for (let key = 0; key < 1_000; key++) cache.set(key, { bytes: 100 });
  cache.set("huge", { bytes: 1e15 });
  expect(cache.size).toBe(1_001);
  for (const key of [1, 2]) cache.set(`half ${key}`, { bytes: cache.maxSize / 2 });
  expect([...cache.keys()]).toEqual(["half 2", "half 1"].slice(0, cache.size));
  expect(cache.calculatedSize).toBeLessThanOrEqual(cache.maxSize);
});

test("imports that wait their turn queue no job until the one before has ended, done or failed", async () => {
  const owner = await app.person("owner");
  const { name } = await newTask(owner);
  await runQueuedJobs(app.db, app.now);
  const ids = [];
  for (const output of ["out", "clashes", "out", "out"]) {
    const mapping = { task: name, id: "id", input: "input", output: "output" };
    ids.push((await owner.post("/imports", uploadForm(mapping, jsonl([{ id: 1, input: "in", output }])))).id);
  }
  const takeJobs = async () =>
    (await app.db.query`DELETE FROM pgboss.job WHERE data ->> 'name' = 'run-import' RETURNING data`).map(
      ({ data }) => data.data.id,
    );
  const run = (id) => runImport.run({ db: app.db, now: app.now, signal: new AbortController().signal }, { id });
  await takeJobs();
  for (const id of ids.slice(1)) await run(id);
  expect(await takeJobs()).toEqual([]);
  for (const [at, id] of ids.entries()) {
    await run(id);
    expect(await takeJobs()).toEqual(ids.slice(at + 1, at + 2));
    expect((await owner.get(`/imports/${id}`)).status).toBe(at === 1 ? "failed" : "done");
  }
});

describe("classes", () => {
  const inClasses = (from, to) =>
    Array.from({ length: to - from }, (_, n) => aCase(from + n, {}, { class: `c${from + n}` }));

  test("the largest are listed, with any below its bar, and the rest are one", async () => {
    const task = await judgedTask(app, { judges: ["a", "b"] });
    const run = (count, name, a = "fail") => [count, "fail", { a, b: "fail" }, { class: name }];
    const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
    await task.labelled(
      1,
      ...many(50, (n) => run(7, `large ${n}`)),
      ...many(9, (n) => run(2, `small ${n}`)),
      run(6, "bad", "pass"),
      run(3, "silent", "insufficient-evidence"),
    );
    const small = (rows) => rows.map((it) => it.class).filter((name) => !name?.startsWith("large"));

    const [a, b] = (await task.read("calibration")).evaluators;
    expect([small(a.classes), small(b.classes), a.classes.length]).toEqual([["bad", "silent"], [], 52]);
    expect(a.otherClasses).toMatchObject({ classes: 9, pairs: 18, tpr: { estimate: 1 } });
    expect(b.otherClasses).toMatchObject({ classes: 11, pairs: 27 });
    expect((await task.read("calibration", { class: "small 3" })).evaluators[0]).toMatchObject({
      pairs: 2,
      otherClasses: null,
    });

    const { paired } = await task.read("comparison", { a: judgeKey("a"), b: judgeKey("b") });
    expect(small(paired.classes)).toEqual(["bad", "silent"]);
    expect(paired.otherClasses).toMatchObject({ classes: 9, tpr: { cases: 18 } });

    const { rows } = await task.read("traffic", { by: "class" });
    expect(small(rows)).toEqual(["silent", undefined]);
    expect(rows.at(-1)).toEqual({ evaluator: judgeKey(), otherClasses: 10, pass: 6, fail: 18, abstained: 0, error: 0 });
    expect((await task.read("failure-modes")).otherClasses).toMatchObject({ classes: 11, labelled: 27 });
  });

  test("whichever are left out, none of them is below the bar", () => {
    const outcome = fc.constantFrom("pass", "fail", "abstained", "error");
    const row = fc.tuple(fc.nat(14), fc.nat(1), fc.constantFrom("pass", "fail", "disputed"), outcome, fc.nat(200));
    const policy = fc.record({
      minTpr: fc.constantFrom(0.6, 0.85, 0.99),
      maxAbstentionRate: fc.constantFrom(0.01, 0.3),
    });
    const property = fc.property(fc.array(row, { minLength: 20, maxLength: 70 }), policy, (rows, bars) => {
      const drawn = rows.map(([name, stratum, gold, verdict, group], id) =>
        drawnCase(id, gold, { [JUDGE]: verdict }, { class: `c${name}`, stratum, group: String(group) }),
      );
      const data = { samples: [sampleFacts([100, 5_000].map((size) => ({ size, verdicts: {} })))], drawn, alarms: {} };
      const own = { ...DEFAULT_POLICY, ...bars };
      const classesOf = (mostClasses) => [...calibrate(data, NEW_JUDGE, own, NOW, { mostClasses }).classes];
      const below = classesOf(Infinity).filter(([, measure]) => statusOf(measure, own, NOW).status === "below");
      expect(classesOf(0)).toEqual(below);
    });
    fc.assert(property, { seed: 18, numRuns: 30 });
  });

  test("a worker for each case changes no figure", () => {
    const calibrated = (workerOf) => {
      const drawn = Array.from({ length: 1_500 }, (_, id) => {
        const [gold, verdict] = [
          id % 4 ? "pass" : "fail",
          id % 37 ? (id % 4 && id % 29 ? "pass" : "fail") : "abstained",
        ];
        const fields = { class: `c${id % 3}`, stratum: id % 2, group: String(id % 1_300), daysAgo: id % 20 };
        const it = drawnCase(
          id,
          id % 101 ? gold : "disputed",
          { [JUDGE]: verdict },
          { ...fields, worker: workerOf(id) },
        );
        return id % 7 ? it : { ...it, gold: { ...it.gold, sealed: true } };
      });
      const samples = [sampleFacts([2_000, 5_000].map((size) => ({ size, verdicts: {} })))];
      const { overall, classes, drift } = calibrate({ samples, drawn, alarms: {} }, NEW_JUDGE, DEFAULT_POLICY, NOW);
      const { provenOn, paths } = drift.periods[0];
      return { overall, classes, provenOn, working: paths.tnr.pairs.where(isWorking).map(({ caseId }) => caseId) };
    };
    const expected = calibrated(() => "one");
    expect(expected.provenOn).not.toBeNull();
    expect(new Set(expected.working.map((id) => id % 7))).toEqual(new Set([1, 2, 3, 4, 5, 6]));
    expect(calibrated(String)).toEqual(expected);
  });

  test("with a class for each case, the work can pause at every one, and the drift replay reads a few kinds", () => {
    const drawn = Array.from({ length: 2_000 }, (_, id) => {
      const gold = id % 4 ? "pass" : "fail";
      return drawnCase(id, gold, { [JUDGE]: gold }, { class: `text ${id}`, daysAgo: id % 20 });
    });
    const data = { samples: [sampleFacts([{ size: 5_000, verdicts: {} }])], drawn, alarms: {} };
    expect([...calibrating(data, NEW_JUDGE, DEFAULT_POLICY, NOW)].length).toBeGreaterThan(2_000);
    const { classes, drift } = calibrate(data, NEW_JUDGE, DEFAULT_POLICY, NOW);
    expect([classes.size, drift.periods[0].paths.tnr.pairs.kindCounts().length]).toEqual([50, 1]);
  });

  test("the API refuses the 1,001st, and takes those that the task has, even if it has more", async () => {
    const owner = await app.person("owner");
    const { path } = await newTask(owner);
    const send = (cases) => owner.try.post(`${path}/cases`, { cases });
    await send(inClasses(0, 999));
    const refused = await send(inClasses(998, 1_001));
    expect([refused.status, refused.error.code]).toEqual([422, "too_many_classes"]);
    expect(refused.error.message).toMatch(
      /^\/cases\/2\/class: A task may have 1,000 classes, and .c1000. would be one more/,
    );
    expect((await owner.get(path)).caseCount).toBe(999);
    expect((await send(inClasses(999, 1_000))).body.created).toBe(1);

    const raised = vi.spyOn(LIMITS, "classesPerTask", "get").mockReturnValue(2_000);
    await send(inClasses(1_000, 1_100));
    raised.mockRestore();
    expect((await send([aCase("again", {}, { class: "c1099" }), aCase("none")])).body.created).toBe(2);
    expect((await send(inClasses(1_100, 1_101))).status).toBe(422);
    const { classes } = await owner.get(`${path}/review/classes`);
    expect([classes.length, classes.some((it) => it.class === "c1099")]).toEqual([1_000, true]);
  });

  test("an import's check names the column and the row, however far apart the classes are, and stores nothing", async () => {
    const owner = await app.person("owner");
    const { name, path } = await newTask(owner);
    const rows = Array.from({ length: 6_100 }, (_, id) => ({
      id,
      input: "in",
      output: "out",
      topic: `t${Math.floor(id / 6)}`,
    }));
    const mapping = { task: name, id: "id", input: "input", output: "output", class: "topic" };
    const { id } = await owner.post("/imports", uploadForm(mapping, jsonl(rows), "rows.jsonl"));
    await runImport.run({ db: app.db, now: app.now, signal: new AbortController().signal }, { id });
    expect(await owner.get(`/imports/${id}`)).toMatchObject({
      status: "failed",
      problems: [{ row: 6_001, column: "topic", message: expect.stringContaining("A task may have 1,000 classes") }],
    });
    expect((await owner.get(path)).caseCount).toBe(0);
  });
});
