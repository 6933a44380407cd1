import { beforeAll, describe, expect, test } from "vitest";
import { advisoryEvaluator } from "@/lib/rules/declarations";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { judgeKey, newTask, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";
import { suiteCheck } from "./suite-check";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person(["owner", "reviewer"], { name: "Eval owner" })));

const [SOFT, HARD] = ["works:deterministic:1", "safe:deterministic:1"];
const VERDICTS = { p: "pass", f: "fail", e: "error", a: "insufficient-evidence" };

/** `run("v1", { refund: "ppf-" })` sends four trials: two passes, a fail, and one with no verdict. */
async function taskWithSuite(suite) {
  const task = await newTask(owner);
  const check = (property) => advisoryEvaluator({ property, technique: "deterministic", version: "1" });
  await owner.post(`${task.path}/evaluators`, check("works"));
  await owner.post(`${task.path}/evaluators`, { ...check("safe"), authority: "blocking" });
  const body = { name: "release", evaluators: [SOFT], ...suite };
  await owner.post(`${task.path}/suites`, body);
  const result = (worker) => owner.get(`${task.path}/suites/release/result?worker=${worker}`);
  let sent = 0;
  async function run(worker, scenarios, fields = {}) {
    const cases = Object.entries(scenarios).flatMap(([scenario, letters]) =>
      [...letters].map((letter, at) => {
        const verdicts = VERDICTS[letter] && [{ evaluator: body.evaluators[0], verdict: VERDICTS[letter] }];
        return {
          id: `t${++sent}`,
          input: scenario,
          output: sent,
          worker,
          scenario,
          trial: at + 1,
          verdicts,
          ...fields,
        };
      }),
    );
    await owner.post(`${task.path}/cases`, { cases });
    return result(worker);
  }
  return { ...task, body, run, result };
}

describe("a release", () => {
  test.each([
    ["ppppp", { irreversible: true }, "pass"],
    ["ppppf", { irreversible: true }, "fail"],
    ["ppppf", {}, "pass"],
    ["pppff", {}, "fail"],
    ["pppp", { irreversible: true }, "incomplete"],
    ["pppp", {}, "incomplete"],
    ["ppppe", {}, "incomplete"],
    ["ppppa", {}, "incomplete"],
    ["pppp-", {}, "incomplete"],
    ["f", { irreversible: true }, "fail"],
    ["pppppf", { regression: true }, "fail"],
  ])("the trials %s of %o with a floor of 0.8: %s", async (trials, flags, decision) => {
    const { run } = await taskWithSuite({ floor: 0.8, scenarios: [{ id: "refund", trials: 5, ...flags }] });
    const report = await run("v1", { refund: trials });
    expect([report.decision, report.scenarios[0].passed]).toEqual([decision, decision === "pass"]);
    expect(report.checks.every((it) => it.blindSpot.length > 10)).toBe(true);
  });

  test("does not name a failed trial to someone who holds it for review", async () => {
    const { run, result, name, path } = await taskWithSuite({ scenarios: [{ id: "refund", trials: 2 }] });
    expect((await run("v1", { refund: "ff" })).scenarios[0].failedCases).toEqual(["t1", "t2"]);
    await owner.post(`${path}/handpicks`, { cases: ["t1"], properties: ["quality"] });
    const { assignment } = await owner.post("/review/next", { task: name });
    expect((await result("v1")).scenarios[0].failedCases).toEqual(["t2"]);
    await owner.post(`/review/${assignment}/release`);
  });

  test("a returning regression fails it though the average rose", async () => {
    const scenarios = [{ id: "old-bug", trials: 2, regression: true }, ...["a", "b"].map((id) => ({ id, trials: 2 }))];
    const { run } = await taskWithSuite({ floor: 0.6, scenarios });
    expect((await run("v1", { "old-bug": "pp", a: "pf", b: "pf" })).decision).toBe("pass");
    const report = await run("v2", { "old-bug": "pf", a: "pp", b: "pp" });
    expect(report).toMatchObject({
      decision: "fail",
      previous: { worker: "v1", broke: ["old-bug"], fixed: ["a", "b"] },
    });
    expect([report.previous.passRate, report.passRate, report.passHatK, report.passAtK]).toEqual([
      2 / 3,
      2.5 / 3,
      2 / 3,
      1,
    ]);
  });

  test("no floor softens a blocking exact check, and a rerun of a trial hides nothing", async () => {
    const { run } = await taskWithSuite({ evaluators: [HARD], floor: 0.1, scenarios: [{ id: "a", trials: 2 }] });
    expect((await run("v1", { a: "fp" })).decision).toBe("fail");
    expect((await run("v1", { a: "pp" })).scenarios[0]).toMatchObject({ passes: 1, fails: 1, failedCases: ["t1"] });
    await run("v2", { a: "p" });
    expect((await run("v2", { a: "p" })).decision).toBe("incomplete");
  });

  test("a new worker needs a new run, and a motion cites it", async () => {
    const { run, result, name, path } = await taskWithSuite({ scenarios: [{ id: "a", trials: 1 }] });
    await run("v1", { a: "p" });
    expect((await result("v2")).decision).toBe("incomplete");
    const check = async (worker) => suiteCheck(app.db, await loadTask(app.db, name), worker, app.now);
    expect(await check("v1")).toMatchObject({ ok: true, runs: [{ suite: "release", version: 1, decision: "pass" }] });
    expect(await check("v2")).toMatchObject({ ok: false, message: expect.stringContaining("1 trial not sent") });
    await owner.post(`${path}/suites/release/retirement`, { reason: "Replaced" });
    expect(await check("v2")).toBeNull();
  });

  test("a judge's floor counts only while it meets its bars, and people's gold overrules it", async () => {
    const suite = { evaluators: [judgeKey()], floor: 0.5, scenarios: [{ id: "a", trials: 2 }] };
    const { run, result, path, name, body } = await taskWithSuite(suite);
    expect((await run("v1", { a: "pp" })).decision).toBe("incomplete");
    const truth = (id) => (id.startsWith("t") || Number(id) % 2 ? "pass" : "fail");
    const cases = Array.from({ length: 120 }, (_, at) => String(at)).map((id) => ({
      id,
      input: id,
      output: id,
      verdicts: [{ evaluator: judgeKey(), verdict: id === "0" ? "pass" : truth(id) }],
    }));
    await owner.post(`${path}/cases`, { cases });
    await owner.post(`${path}/samples`, { properties: ["quality"], size: 122 });
    await putLabels(app, owner, name, Object.fromEntries((await queuedCases(app, name)).map((id) => [id, truth(id)])));
    const report = await result("v1");
    expect([report.decision, report.checks[1].blindSpot]).toEqual([
      "pass",
      expect.stringContaining("the 2% of failures"),
    ]);

    await owner.post(`${path}/suites`, { ...body, floor: 1 });
    const alarmed = await run("v2", { a: "ff" });
    expect(alarmed).toMatchObject({ decision: "fail", unchecked: [{ property: "quality", cases: ["t3", "t4"] }] });
    expect((await owner.try.post(`${path}/regressions`, { case: "t3" })).error.code).toBe("not_confirmed");
    await owner.post(`${path}/handpicks`, { cases: alarmed.unchecked[0].cases, properties: ["quality"] });
    await putLabels(app, owner, name, { t3: "pass", t4: "pass" });
    const cleared = await result("v2");
    expect(cleared).toMatchObject({ decision: "pass", unchecked: [] });
    expect(cleared.checks[1].message).toContain("People cleared 2 false alarms.");
    expect((await owner.try.post(`${path}/regressions`, { case: "t3" })).error.code).toBe("not_confirmed");
    await run("v3", { a: "pp" });
    await putLabels(app, owner, name, { t5: "fail" });
    expect((await result("v3")).decision).toBe("fail");

    app.advance(31);
    expect((await result("v1")).checks[1]).toMatchObject({ ok: false, message: expect.stringContaining("stale") });
  });

  test.each([
    [{ costUsd: 0, latencyMs: 900 }, "pass"],
    [{ costUsd: 0.06, latencyMs: 900 }, "fail"],
    [{ costUsd: 0.01, latencyMs: 1001 }, "fail"],
    [{ latencyMs: 900 }, "incomplete"],
    [{ costUsd: "0.50", latencyMs: 900 }, "fail"],
    [{ costUsd: " .01", latencyMs: "9e2" }, "pass"],
    ...["", "0,50", "$0.50", -1, true, [0]].map((costUsd) => [{ costUsd, latencyMs: 900 }, "incomplete"]),
  ])("budgets on %o: %s", async (metadata, decision) => {
    const { run } = await taskWithSuite({
      budgets: { costUsd: 0.05, latencyMs: 1000 },
      scenarios: [{ id: "a", trials: 2 }],
    });
    expect((await run("v1", { a: "pp" }, { metadata })).decision).toBe(decision);
  });

  test("extra trials of a cheap scenario make no room for a dear one", async () => {
    const scenarios = ["dear", "cheap"].map((id) => ({ id, trials: 1 }));
    const { run } = await taskWithSuite({ budgets: { costUsd: 0.05, latencyMs: 1000 }, scenarios });
    await run("v1", { dear: "p" }, { metadata: { costUsd: 0.2, latencyMs: 5000 } });
    const { checks } = await run("v1", { cheap: "p".repeat(30) }, { metadata: { costUsd: 0.02, latencyMs: 10 } });
    expect(checks.slice(-2)).toMatchObject([
      { status: "fail", message: expect.stringContaining("is $0.11") },
      { status: "fail", message: expect.stringContaining("is 5.0 s") },
    ]);
  });

  test("budgets read the trials' own figures, add up a trial's cases, and outlive erasure", async () => {
    const budgets = { costUsd: 0.05, latencyMs: 1000 };
    const { run, result, path } = await taskWithSuite({ budgets, scenarios: [{ id: "a", trials: 1 }] });
    const statuses = ({ checks }) => checks.slice(-2).map(({ status }) => status);
    const verdicts = [{ evaluator: SOFT, verdict: "pass", costUsd: 0, latencyMs: 500 }];
    expect(statuses(await run("v1", { a: "p" }, { verdicts }))).toEqual(["incomplete", "incomplete"]);
    const fields = { verdicts, metadata: { costUsd: 0.03, latencyMs: 600 } };
    expect(statuses(await run("v2", { a: "p" }, fields))).toEqual(["pass", "pass"]);
    expect(statuses(await run("v2", { a: "p" }, fields))).toEqual(["fail", "fail"]);
    await (await app.person("admin")).post(`${path}/erasures`, { cases: ["t2", "t3"], reason: "A request" });
    expect(statuses(await result("v2"))).toEqual(["fail", "fail"]);
  });
});

test("a failed case becomes debt until the newest worker passes it", async () => {
  const { path, run } = await taskWithSuite({ scenarios: [{ id: "a", trials: 1 }] });
  const live = (id, verdict) => ({ id, input: id, output: id, verdicts: [{ evaluator: SOFT, verdict }] });
  await owner.post(`${path}/cases`, { cases: [live("bad", "fail"), live("good", "pass")] });
  expect((await owner.try.post(`${path}/regressions`, { case: "good" })).error.code).toBe("not_failed");
  const add = () => owner.post(`${path}/regressions`, { case: "bad" });
  expect([await add(), await add()]).toEqual(
    Array(2).fill({ suite: "release", version: 2, scenario: "regression-bad" }),
  );
  app.advance(3);
  await owner.post(`${path}/regressions`, { case: "bad", trials: 2 });
  await run("v1", { a: "p", "regression-bad": "pf" });
  expect((await owner.get(`${path}/suites`)).debt).toMatchObject([
    { case: "bad", owner: "Eval owner", ageDays: 3, status: "fail" },
  ]);
  await run("v2", { a: "p", "regression-bad": "pp" });
  expect(await owner.get(`${path}/suites`)).toMatchObject({
    debt: [],
    suites: [{ decision: "pass", workers: ["v2", "v1"] }],
  });
});

test("a regression joins no suite in which nothing would catch it", async () => {
  const { path } = await taskWithSuite({ scenarios: [{ id: "a", trials: 1 }] });
  const verdicts = [judgeKey(), HARD].map((evaluator) => ({ evaluator, verdict: "fail" }));
  await owner.post(`${path}/cases`, { cases: [{ id: "unsafe", input: "q", output: "a", verdicts }] });
  await owner.post(`${path}/regressions`, { case: "unsafe" });
  const evaluators = async () => (await owner.get(`${path}/suites`)).suites.map((it) => [it.name, ...it.evaluators]);
  expect(await evaluators()).toEqual([
    ["regressions", HARD],
    ["release", SOFT],
  ]);
  await owner.post(`${path}/regressions`, { case: "unsafe", suite: "release" });
  expect((await evaluators())[1]).toEqual(["release", SOFT, HARD]);
});

test("the ladder shows what is covered, and warns of a lone grader and of a saturated suite", async () => {
  const suite = {
    evaluators: [judgeKey()],
    scenarios: [{ id: "a", trials: 1, irreversible: true, sandboxed: true, level: "downstream" }],
  };
  const { path, run } = await taskWithSuite(suite);
  const warnings = async () => (await owner.get(`${path}/ladder`)).warnings.map(({ kind }) => kind);
  const { rungs, levels } = await owner.get(`${path}/ladder`);
  expect(rungs.filter((it) => it.coveredBy.length).map((it) => it.rung)).toEqual([2, 3, 6, 7]);
  expect(levels.filter((it) => it.suites.length).map((it) => it.level)).toEqual(["behavioural", "downstream"]);
  for (const worker of ["v1", "v2", "v3"]) await run(worker, { a: "p" });
  expect(await warnings()).toEqual(["grader_alone", "saturated_suite"]);
  await run("v4", { a: "f" });
  expect(await warnings()).toEqual(["grader_alone"]);
});

test.each([
  [{ evaluators: ["nope:deterministic:1"] }, "/evaluators/0"],
  [
    {
      scenarios: [
        { id: "a", trials: 1 },
        { id: "a", trials: 2 },
      ],
    },
    "/scenarios/1/id",
  ],
  [{ scenarios: [{ id: "a", trials: 0 }] }, "/scenarios/0/trials"],
  [{ floors: { other: 0.5 } }, "/floors/other"],
])("the suite %o is refused", async (change, place) => {
  const { path, body } = await taskWithSuite({ scenarios: [{ id: "a", trials: 1 }] });
  const { status, error } = await owner.try.post(`${path}/suites`, { ...body, ...change });
  expect([status, error.details[0].path]).toEqual([422, place]);
});
