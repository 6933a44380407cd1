import { describe, expect, it } from "vitest";
import { verifyBundle } from "@/lib/rules/ledger/verify-bundle";
import { aCase, judge, judgeKey, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { forge } from "@/test/forge";
import { bundleFaults, bundleLines, EXACT, exact, governedTask, person, taskAtHotl } from "@/test/governance";
import { runQueuedJobs } from "@/test/run-queued-jobs";

const app = testConsole();

const position = async (task) => (await task.read()).position;

async function adopted(options) {
  const task = await governedTask(app, { initial_position: "hotl", judges: [], ...options });
  await task.pass({ kind: "declaration" });
  return task;
}

describe("the way down", () => {
  const fallBack = (task, version) =>
    task.governor.post(`${task.path}/fallbacks`, { evaluator: judgeKey(version), reason: "Odd verdicts" });

  it("demotes one position at once, once for a double click, declaring an edge that is missing", async () => {
    const task = await taskAtHotl(app);
    const demote = (from?) => task.governor.try.post(`${task.path}/demotions`, { from, reason: "An incident" });
    expect((await Promise.all([demote("hotl"), demote("hotl")])).map(({ status }) => status).sort()).toEqual([
      200, 409,
    ]);
    expect(await task.read()).toMatchObject({ position: "hitl", version: 2 });
    await demote();
    expect(await task.read()).toMatchObject({
      position: "manual",
      version: 3,
      declaration: { demotion: { from: "hitl", to: "manual" } },
    });
    expect((await demote()).error.code).toBe("already_manual");
  });

  it("demotes under a window that is longer than any date", async () => {
    const window = { kind: "duration", size: `P${"9".repeat(21)}D` };
    const task = await adopted({ demotion: { from: "hotl", to: "hitl", trigger: "escapes", window } });
    await task.governor.post(`${task.path}/demotions`, { reason: "An incident" });
    expect(await position(task)).toBe("hitl");
  });

  it("falls back to a predecessor that still meets, and then to people until the next succession", async () => {
    const task = await taskAtHotl(app, { judges: ["a", "b"] });
    await task.label({ passes: 50, fails: 100 });
    await task.trust("b");
    expect((await fallBack(task, "b")).restored).toBe(judgeKey("a"));
    expect(await task.gate("c", { a: "pass", b: "fail" })).toBe("allow passed");
    expect((await fallBack(task, "a")).restored).toBeNull();
    expect(await task.gate("d", { a: "pass", b: "pass" })).toBe("hold with_people");
    await expect(fallBack(task, "a")).rejects.toThrow(/not_blocking/);
    await task.trust("b");
    expect([await task.gate("d"), await position(task)]).toEqual(["allow passed", "hotl"]);
  });

  it("reaches people in the end, though two graders have each succeeded the other", async () => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    await task.label({ passes: 120, fails: 120 });
    for (const version of ["a", "b", "a"]) await task.trust(version);
    expect([(await fallBack(task, "a")).restored, (await fallBack(task, "b")).restored]).toEqual([judgeKey("b"), null]);
  });

  it("does not bring back a grader that only a declaration had made blocking", async () => {
    const task = await adopted({
      judges: ["a", "b"],
      evaluators: [person, { ...judge("a"), authority: "blocking" }, judge("b")],
    });
    await task.label({ passes: 120, fails: 120 });
    await task.trust("b");
    expect((await fallBack(task, "b")).restored).toBeNull();
  });

  it("keeps a gate where there was one, whichever way authority passes", async () => {
    const selector = { property: "quality", technique: "llm_judge", version: "a" };
    const hotl = { default: "async", overrides: [{ selector, placement: "blocking" }] };
    const task = await taskAtHotl(app, { judges: ["a", "b"], position_policy: { hitl: "blocking", hotl } });
    await task.label({ passes: 50, fails: 100 });
    await task.trust("b");
    expect(await task.gate("c", { a: "pass", b: "fail" })).toBe("block failed");
    await fallBack(task, "b");
    expect(await task.gate("d", { a: "fail", b: "pass" })).toBe("block failed");
  });

  it("suspends a grader as soon as the labels that sink it are in", async () => {
    const task = await taskAtHotl(app);
    await runQueuedJobs(app.db, app.now);
    await task.label({ fails: 40, verdicts: () => ({ a: "pass" }) });
    await runQueuedJobs(app.db, app.now);
    expect((await task.read()).evaluators[1].suspended).toBe(true);
  });

  it("suspends a grader that drifts, and does not bring back a predecessor that has too", async () => {
    const task = await taskAtHotl(app, { judges: ["a", "b"] });
    await task.label({ passes: 50, fails: 100 });
    await task.trust("b");
    app.advance(2);
    await task.label({ fails: 20, verdicts: () => ({ a: "pass", b: "pass" }) });
    await task.monitor();
    expect(await task.read()).toMatchObject({
      position: "hotl",
      evaluators: [{}, { suspended: false }, { suspended: true }],
    });
    expect((await fallBack(task, "b")).restored).toBeNull();
  });

  const allowing = (task) => async (ids) => {
    for (const id of ids) await task.ask(id);
  };
  const escapes = async ({ owner, path }) =>
    (await owner.get(`${path}/alerts`)).alerts.filter(({ kind }) => kind === "escapes");

  it("alerts on an unlucky window of allowed cases, and demotes only on evidence", async () => {
    const task = await adopted({});
    await task.label({ passes: 20, fails: 40 });
    await task.label({ passes: 100, before: allowing(task) });
    await task.label({ passes: 44, fails: 6, before: allowing(task) });
    await task.monitor();
    expect([await position(task), await escapes(task)]).toMatchObject([
      "hotl",
      [{ evaluator: null, message: expect.stringContaining("People failed 12%") }],
    ]);
    await task.label({ passes: 30, fails: 20, before: allowing(task) });
    await task.monitor();
    await task.monitor();
    expect([await position(task), await escapes(task)]).toEqual(["hitl", []]);
    const [{ id }] = (await task.owner.get(`/motions?task=${task.name}`)).motions;
    expect((await task.owner.get(`/motions/${id}`)).evidence.facts.escape.observed.kind).toBe("cusum");
  });

  it.each([
    ["three days pass", () => app.advance(3.01)],
    [
      "a second reader agrees",
      (task, ids, reader) => putLabels(app, reader, task.name, Object.fromEntries(ids.map((id) => [id, "fail"]))),
    ],
    ["the score doubles", (task) => task.label({ fails: 5, confirmFails: true, before: allowing(task) })],
  ])("waits for fails to be confirmed, until %s", async (_, next) => {
    const [task, reader] = [await adopted({}), await app.person("reviewer")];
    const ids = await task.label({ fails: 10, confirmFails: true, before: allowing(task) });
    await task.monitor();
    expect(await position(task)).toBe("hotl");
    await next(task, ids, reader);
    await task.monitor();
    expect(await position(task)).toBe("hitl");
  });

  it.each([
    ["copies of one case", { input: "same", output: "same" }],
    ["trials", { scenario: "s" }],
  ])("does not demote on twenty failed %s", async (_, fields) => {
    const task = await adopted({});
    await task.label({ fails: 20, fields, before: allowing(task) });
    await task.monitor();
    expect(await position(task)).toBe("hotl");
  });

  it("demotes on one fail under a declared window of under ten cases", async () => {
    const window = { kind: "cases", size: 5 };
    const task = await adopted({ demotion: { from: "hotl", to: "hitl", trigger: "escapes", window } });
    await task.label({ passes: 4, fails: 1, before: allowing(task) });
    await task.monitor();
    expect(await position(task)).toBe("hitl");
  });

  it.each([
    ["blocking", "hitl", []],
    ["advisory", "hotl", ["escapes"]],
  ])("reads a window judged after the fact by a check that is %s", async (authority, expected, alerts) => {
    const task = await adopted({
      evaluators: [person, { ...exact, authority }],
      position_policy: { hitl: "blocking", hotl: "async" },
    });
    const cases = Array.from({ length: 50 }, (_, at) => ({
      ...aCase(at),
      verdicts: [{ evaluator: EXACT, verdict: at < 6 ? "fail" : "pass" }],
    }));
    await task.owner.post(`${task.path}/cases`, { cases });
    expect(await task.gate(0)).toBe("allow passed");
    await task.monitor();
    expect(await position(task)).toBe(expected);
    expect(
      (await task.owner.get(`${task.path}/alerts`)).alerts.map(({ kind }) => kind).filter((it) => it === "escapes"),
    ).toEqual(alerts);
  });

  it("leaves out of an adviser's window the cases that the gate stopped", async () => {
    const adviser = { ...exact, version: "y", authority: "advisory" };
    const task = await adopted({ evaluators: [{ ...person, authority: "advisory" }, exact, adviser] });
    const alertsAfter = async (batch, count, gating, advising) => {
      const verdicts = [
        { evaluator: EXACT, verdict: gating },
        { evaluator: "schema:deterministic:y", verdict: advising },
      ];
      const cases = Array.from({ length: count }, (_, at) => aCase(`${batch}-${at}`, {}, { verdicts }));
      await task.owner.post(`${task.path}/cases`, { cases });
      for (const { id } of cases.slice(0, 6)) await task.ask(id);
      await task.monitor();
      return (await task.owner.get(`${task.path}/alerts`)).alerts.filter(({ kind }) => kind === "escapes");
    };
    await alertsAfter("good", 50, "pass", "pass");
    expect(await alertsAfter("blocked", 6, "fail", "fail")).toEqual([]);
    expect(await alertsAfter("never asked", 12, "fail", "fail")).toEqual([]);
    expect(await alertsAfter("escaped", 6, "pass", "fail")).toMatchObject([
      { message: expect.stringMatching(/, 12% /) },
    ]);
  });

  it("demotes on an async judge only once its corrected share of fails is clearly over the limit", async () => {
    const task = await governedTask(app, { position_policy: { hitl: "blocking", hotl: "async" } });
    await task.owner.patch(`${task.path}/policy`, { minPassRate: 0.5 });
    await task.label({ passes: 400, fails: 40, verdicts: (_, at) => (at >= 400 ? { a: "fail" } : {}) });
    await task.label({ passes: 50 });
    await task.trust();
    await task.pass({ kind: "autonomy", to: "hotl" });
    const windowWith = async (fails) => {
      app.advance(0.01);
      const cases = Array.from({ length: 50 }, (_, at) => aCase(`${fails}-${at}`, { a: at < fails ? "fail" : "pass" }));
      await task.owner.post(`${task.path}/cases`, { cases });
      await task.monitor();
      return position(task);
    };
    // It fails about 9% of good work, so 16% of fails stands for about 8%, and 24% for about 16%.
    expect([await windowWith(8), await escapes(task)]).toEqual(["hotl", []]);
    expect([await windowWith(12), await escapes(task)]).toMatchObject(["hotl", [{ evaluator: judgeKey() }]]);
    expect(await windowWith(30)).toBe("hitl");
  });
});

it("leaves a bundle that verifies", async () => {
  expect(await bundleFaults(await app.person("auditor"))).toEqual([]);
});

it("computes an automatic demotion again when a bundle is verified", async () => {
  const lines = await bundleLines(await app.person("auditor"));
  const at = lines.findIndex((it) => it.includes("cusum"));
  const milder = lines.with(at, lines[at].replaceAll('failed\\":true', 'failed\\":false'));
  expect(JSON.stringify((await verifyBundle(forge(milder, () => {}))).faults)).toContain("escape_rate is not met");
});
