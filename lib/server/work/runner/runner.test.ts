import { afterEach, describe, expect, test, vi } from "vitest";
import { goldEvaluator } from "@/lib/rules/declarations";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { writeLabels } from "@/lib/server/evidence/gold/write-labels";
import { aCase, judgeKey, newTask, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";
import { many, runnerRig, SECRET } from "@/test/runner";
import { sweepOfflineEvaluators } from "./run-evaluator";

const app = testConsole();
const { rig, work, sweep, setUp } = runnerRig(app);
const KEY = judgeKey("new");
afterEach(() => vi.unstubAllEnvs());

describe("when it runs", () => {
  const method = { kind: "contains", value: "answer" };
  const placed = (hitl) => ({ position_policy: { hitl, hotl: "blocking" } });

  test.each([
    ["blocking", [2, 2, 2]],
    ["async", [0, 2, 2]],
    ["offline", [0, 0, 2]],
  ])("placed %s", async (placement, expected) => {
    const { send, stored, at } = await setUp({ method, task: placed(placement) });
    await send([aCase("before")]);
    await rig.owner.post(`${at}/registration`, {});
    await send(many(2));
    const counts = [];
    for (const step of [work, sweep, () => sweep(sweepOfflineEvaluators)])
      counts.push((await step(), await stored()).length);
    expect(counts).toEqual(expected);
  });

  test("an adviser takes its share, every drawn case and every trial, and one that gates takes all", async () => {
    const adviser = await setUp({ method, register: { share: 0.25 } });
    const gating = await setUp({ method, register: { share: 0.25, authority: "blocking" } });
    for (const { send } of [adviser, gating]) await send(many(1200));
    await work();
    expect(Math.abs((await adviser.stored()).length - 300)).toBeLessThan(45);
    expect(await gating.stored()).toHaveLength(1200);
    expect((await rig.owner.try.patch(gating.at, { share: 0.5 })).error.code).toBe("gating_evaluator");
    await rig.owner.post(`${adviser.path}/samples`, { properties: ["quality"], size: 8 });
    await work();
    for (const id of await queuedCases(app, adviser.name)) expect(await adviser.verdictsOn(id)).toHaveLength(1);
    const { length: before } = await adviser.stored();
    await adviser.send(Array.from({ length: 20 }, (_, trial) => aCase(`t${trial}`, {}, { scenario: "s", trial })));
    await work();
    expect(await adviser.stored()).toHaveLength(before + 20);
  });
});

test("a candidate is tried on gold out of sight, and registered without paying twice", async () => {
  const rubric = { labelCriteria: true, criteria: [{ id: "right", text: "It is right." }] };
  const { send, at, path, name, stored, draft } = await setUp({ rubric });
  // The incumbent misses the first three failures. The candidate misses the fourth, which lacks the word.
  const truth = (id) => (id < 10 ? "fail" : "pass");
  await send(
    many(30).map((_, id) =>
      aCase(id, { a: id < 3 ? "pass" : truth(id) }, { output: id < 10 && id !== 3 ? "WRONG" : "fine" }),
    ),
  );
  await rig.owner.post(`${path}/samples`, { properties: ["quality"], size: 30, confirmFails: false });
  const task = await loadTask(app.db, name);
  const rows = await app.db.orm.case.findMany({ where: { taskId: task.id } });
  const labels = rows.map(({ id: caseId, externalId: id }) => ({
    caseId,
    userId: rig.owner.id,
    rater: "user:1",
    sighted: false,
    verdict: truth(id),
    criteria: { right: truth(id) },
  }));
  await app.db.transaction((tx) => writeLabels(tx, task, "quality", labels, app.now));
  expect(await rig.owner.get(`${at}/estimate`)).toMatchObject({
    cases: 30,
    measuredCalls: 0,
    capLeftUsd: 50,
    costUsd: expect.closeTo(0.04, 1),
  });
  await rig.owner.post(`${at}/run`, {});
  await work();

  const comparison = await rig.owner.get(`${at}/comparison`);
  expect(comparison).toMatchObject({
    incumbent: judgeKey(),
    judged: 30,
    fixed: { count: 3 },
    broke: { cases: [{ id: "3", reason: "Nothing is amiss." }] },
  });
  expect(comparison.rates.map(({ tpr }) => tpr.estimate)).toEqual([0.9, 0.7]);
  const holder = await app.person(["owner", "reviewer"]);
  await rig.owner.post(`${path}/evaluators`, goldEvaluator("tone", "advisory"));
  await rig.owner.post(`${path}/handpicks`, { cases: ["3"], properties: ["tone"] });
  await holder.post("/review/next", { task: name });
  expect(await holder.get(`${at}/comparison`)).toMatchObject({ judged: 29, broke: { cases: [] } });
  expect((await rig.owner.get(`${path}/calibration`)).evaluators.map(({ key }) => key)).toEqual([judgeKey()]);
  expect((await rig.owner.try.post(`${path}/runnables`, draft)).error.code).toBe("evaluator_exists");

  await rig.owner.post(`${at}/registration`, {});
  await work();
  expect([(await stored()).length, rig.mock.requests.length, await rig.owner.get(`${at}/comparison`)]).toEqual([
    30,
    30,
    comparison,
  ]);
  expect((await rig.owner.get(at)).run).toMatchObject({ status: "done", total: 30, done: 30, costUsd: 0 });
  const { graders } = await rig.owner.get(`${path}/rubrics/quality_rubric/calibration`);
  expect(graders.find(({ evaluator }) => evaluator === KEY).criteria).toMatchObject([
    { id: "right", pairs: 30, tpr: { estimate: 0.9 }, tnr: { estimate: 1 } },
  ]);
  const changed = { case: "0", evaluator: KEY, attempt: 2, verdict: "pass", configDigest: "another" };
  expect((await rig.owner.try.post(`${path}/verdicts`, { verdicts: [changed] })).error.code).toBe("config_changed");

  await rig.owner.post(`${path}/rubrics`, {
    ref: "quality_rubric",
    ...rubric,
    examples: [{ case: "3", verdict: "fail" }],
  });
  const { counts } = (await rig.owner.get(`${path}/calibration`)).evaluators.find(({ key }) => key === KEY);
  expect(counts.goldFail).toMatchObject({ fail: 9, pass: 0 });
});

test("an archived draft stops, and a judge whose criteria changed waits for a new version", async () => {
  const { send, at, path, name, stored } = await setUp({ rubric: { criteria: [{ id: "a", text: "A." }] } });
  await send([aCase(1)]);
  await putLabels(app, rig.owner, name, { 1: "pass" });
  await rig.owner.post(`${at}/run`, {});
  expect(await rig.owner.patch(at, { archived: true })).toMatchObject({
    status: "archived",
    run: { status: "cancelled" },
  });
  await work();
  await rig.owner.patch(at, { archived: false });
  await rig.owner.post(`${at}/registration`, {});
  await rig.owner.post(`${path}/rubrics`, { ref: "quality_rubric", criteria: [{ id: "b", text: "B." }] });
  await work();
  expect([await stored(), rig.mock.requests, (await rig.owner.get(at)).problem]).toEqual([
    [],
    [],
    expect.stringContaining("have changed"),
  ]);
});

test("an exact check is previewed on the newest cases, which stores nothing", async () => {
  const { send, at, stored } = await setUp({ method: { kind: "deny-list", values: ["answer 55"] } });
  await send(many(40, 20).map((it, index) => (index < 10 ? aCase(`old ${index}`, {}, { output: "answer 55" }) : it)));
  await send(many(20, 60));
  expect([await rig.owner.get(`${at}/preview`), await stored()]).toEqual([
    { tried: 50, notPassed: [{ id: "55", verdict: "fail", reason: expect.stringContaining("deny list") }] },
    [],
  ]);
  expect((await rig.owner.try.get(`${(await setUp()).at}/preview`)).error.code).toBe("not_a_check");
});

describe("endpoints", () => {
  test("only an admin sets them, and the secret is in no answer, row or ledger entry", async () => {
    const { endpoint, change } = await setUp();
    expect((await rig.owner.try.get("/endpoints")).status).toBe(403);
    expect(
      (await rig.owner.try.put(`/endpoints/${endpoint.id}`, { url: rig.mock.url, models: endpoint.models })).status,
    ).toBe(403);
    const seen = [
      endpoint,
      await change({}),
      await rig.admin.get("/endpoints"),
      await rig.owner.get("/models"),
      await app.db.orm.endpoint.findMany(),
      await app.db.orm.ledgerEntry.findMany(),
    ];
    expect(JSON.stringify(seen)).not.toContain(SECRET);
    await expect(change({ url: `${rig.mock.url}/other` })).rejects.toThrow("secret_needed");
    expect(await rig.admin.post(`/endpoints/${endpoint.id}/test`)).toMatchObject({ ok: true });
    expect(rig.mock.requests[0].headers.authorization).toBe(`Bearer ${SECRET}`);
  });

  test("one with no secret is sent none, whatever the environment holds", async () => {
    vi.stubEnv("OPENAI_API_KEY", "from-the-environment");
    vi.stubEnv("OPENAI_ORG_ID", "from-the-environment");
    const { endpoint, change } = await setUp();
    expect(await change({ secret: null, url: `${rig.mock.url}/chat/completions/` })).toMatchObject({
      hasSecret: false,
      url: rig.mock.url,
    });
    await rig.admin.post(`/endpoints/${endpoint.id}/test`);
    expect(JSON.stringify(rig.mock.requests[0].headers)).not.toMatch(/authorization|from-the-environment/);
  });

  test.each([
    [{ kind: "regex", pattern: "(?=a)" }, "/method/pattern"],
    [{ kind: "json-schema", schema: { type: "thing" } }, "/method/schema"],
    [{ kind: "json-schema", schema: { const: "\0" } }, "/method/schema"],
    [{ kind: "bounds", min: 2, max: 1 }, "/method"],
    [{ kind: "judge", endpoint: "none", model: "m", prompt: "p" }, "/method/endpoint"],
  ])("the draft %o is refused", async (method, place) => {
    const { path } = await newTask(rig.owner);
    const { status, error } = await rig.owner.try.post(`${path}/runnables`, {
      property: "quality",
      version: "1",
      method,
    });
    expect([status, error.details[0].path]).toEqual([422, place]);
  });
});

test("a check may be drafted for a property whose long name is cut inside an emoji", async () => {
  const { path } = await newTask(rig.owner);
  const draft = { property: `${"a".repeat(189)}😀`, version: "1", method: { kind: "contains", value: "answer" } };
  const { identity } = await rig.owner.post(`${path}/runnables`, draft);
  expect(identity.evaluation_basis.ref).toBe(`${"a".repeat(189)}\uFFFD_check`);
});
