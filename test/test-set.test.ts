import { describe, expect, test } from "vitest";
import { findEvaluator, loadTask } from "@/lib/server/core/tasks/find-task";
import { measureForDecision } from "@/lib/server/governance/motions/judge-facts";
import { aCase, judgeKey, putLabels } from "./builders";
import { testConsole } from "./console";
import { governedTask } from "./governance";
import { importFile } from "./imports";
import { completion } from "./model-server";
import { runnerRig } from "./runner";
import { labelledCases } from "./sealed";

const app = testConsole();
const { rig, setUp, work } = runnerRig(app);

describe("a test set", () => {
  async function sealedTask(options = { passes: 60, fails: 60 }) {
    const task = await governedTask(app);
    await task.owner.patch(`${task.path}/policy`, { holdoutShare: 0.4 });
    await task.label(options);
    const all = await labelledCases(app, task.name);
    const judge = async (key = judgeKey()) =>
      (await task.owner.get(`${task.path}/calibration`)).evaluators.find((it) => it.key === key);
    return { ...task, all, sealed: all.filter((it) => it.sealed), judge };
  }

  test("a figure says how many of its cases are sealed, and its link opens the rest", async () => {
    const { owner, path, sealed, judge } = await sealedTask();
    expect(sealed.length).toBeGreaterThan(30);
    expect(sealed.length).toBeLessThan(66);
    expect(await judge()).toMatchObject({ pairs: 120, sealed: sealed.length });
    expect((await owner.get(`${path}/pass-rate?evaluator=${judgeKey()}`)).sealed).toBe(sealed.length);
    expect((await owner.get(`${path}/case-count?evaluator=${judgeKey()}&counted=true`)).count).toBe(
      120 - sealed.length,
    );
    const testSet = await owner.get(`${path}/test-set?property=quality`);
    expect(testSet).toMatchObject({ share: 0.4, sealed: sealed.length, working: 120 - sealed.length });
    expect(testSet.needed).toBeGreaterThan(200);
    expect(testSet.needed).toBeLessThan(350);
    expect(testSet.newLabels / ((testSet.needed - sealed.length) / 0.4)).toBeCloseTo(1, 1);
  });

  test("holds whole groups, and no label that came before it, even once that is corrected", async () => {
    const task = await governedTask(app);
    const earlier = await task.label({ passes: 20 });
    await task.owner.patch(`${task.path}/policy`, { holdoutShare: 0.8 });
    await putLabels(app, task.owner, task.name, Object.fromEntries(earlier.map((id) => [id, "fail"])));
    await task.label({ passes: 10, fields: { scenario: "refund" } });
    expect((await labelledCases(app, task.name)).filter((it) => it.sealed)).toEqual([]);
    for (const group of "abcdef") {
      const own = await task.label({ passes: 4, fields: { group } });
      expect(
        new Set((await labelledCases(app, task.name)).filter(({ id }) => own.includes(id)).map((it) => it.sealed)).size,
      ).toBe(1);
    }
  });

  test("shows a label to its giver, and a dispute to whoever rules on it", async () => {
    const { name, path, owner, sealed } = await sealedTask({ passes: 20 });
    const [ruler, other] = [await app.person("owner"), await app.person("auditor")];
    const at = `${path}/cases/${sealed[0].id}`;
    expect(await owner.get(at)).toMatchObject({ sealed: ["quality"], gold: [], labels: [{ own: true }] });
    expect(await ruler.get(at)).toMatchObject({ gold: [], labels: [] });
    const ruling = { property: "quality", verdict: "fail", reason: "It is wrong" };
    expect((await ruler.try.post(`${at}/challenge`, { property: "quality", reason: "Why not" })).error.code).toBe(
      "sealed",
    );
    expect((await ruler.try.post(`${at}/adjudication`, ruling)).error.code).toBe("sealed");

    await putLabels(app, await app.person("reviewer"), name, { [sealed[0].id]: "fail" });
    expect((await ruler.get(`${path}/cases?gold=disputed`)).cases.map(({ id }) => id)).toEqual([sealed[0].id]);
    expect((await other.get(`${path}/cases?gold=disputed`)).cases).toEqual([]);
    expect((await ruler.get(at)).labels).toHaveLength(2);
    await ruler.post(`${at}/adjudication`, ruling);
    expect((await ruler.get(at)).gold).toMatchObject([{ verdict: "fail" }]);
    expect(await other.get(at)).toMatchObject({ gold: [], labels: [] });
    expect((await (await app.person("owner")).try.post(`${at}/adjudication`, ruling)).error.code).toBe("sealed");
  });

  test("never holds a label that the gate needs, whichever comes first", async () => {
    const task = await sealedTask({ fails: 20 });
    expect(await task.gate(task.sealed[0].id)).toBe("block person_failed");
    const held = await task.label({
      fails: 20,
      before: async (ids) => {
        for (const id of ids) await task.ask(id);
      },
    });
    const still = (await labelledCases(app, task.name)).filter((it) => it.sealed).map(({ id }) => id);
    expect(still).toEqual(task.sealed.slice(1).map(({ id }) => id));
    expect(await task.gate(held[0])).toBe("block person_failed");
  });

  test("lowering the share unseals for good, in the ledger: older for a later version, fresh for an earlier", async () => {
    const { name, path, owner, all, sealed, judge, ...task } = await sealedTask();
    async function addJudge(version) {
      app.advance(0.01);
      await owner.post(`${path}/verdicts`, {
        verdicts: all.map(({ id, state }) => ({ case: id, evaluator: judgeKey(version), verdict: state })),
      });
      app.advance(0.01);
    }
    await addJudge("early");
    expect(await judge(judgeKey("early"))).toMatchObject({
      basis: "fresh",
      pairs: sealed.length,
      sealed: sealed.length,
    });

    await owner.patch(`${path}/policy`, { holdoutShare: 0.2 });
    const left = (await labelledCases(app, name)).filter((it) => it.sealed).length;
    expect(left).toBeGreaterThan(0);
    await task.pass({ kind: "policy", policy: { holdoutShare: 0 } });
    await owner.patch(`${path}/policy`, { holdoutShare: 0.4 });
    await addJudge("late");
    const entries = await app.db.orm.ledgerEntry.findMany({
      where: { task: name, type: "labels.unsealed" },
      orderBy: { seq: "asc" },
    });
    expect(entries.map(({ body }) => JSON.parse(body).event.cases)).toEqual([sealed.length - left, left]);
    expect(await judge(judgeKey("early"))).toMatchObject({ basis: "fresh", pairs: sealed.length, sealed: 0 });
    expect(await judge(judgeKey("late"))).toMatchObject({ possiblyTuned: true, olderGold: 120 });
    expect(await owner.get("/ledger/verify")).toMatchObject({ ok: true });
  });

  test("measures a version at a threshold as soon as it is registered", async () => {
    const { owner, path, all, sealed, judge } = await sealedTask({ passes: 20, fails: 20 });
    const of = judgeKey("scored");
    const verdicts = all.map(({ id, state }) => ({
      case: id,
      evaluator: of,
      verdict: "pass",
      score: state === "pass" ? 4 : 2,
    }));
    await owner.post(`${path}/verdicts`, { verdicts });
    await work();
    const method = { kind: "threshold", of, passAt: 3 };
    const { id } = await owner.post(`${path}/runnables`, { property: "quality", version: "cut", method });
    await owner.post(`${path}/runnables/${id}/registration`, {});
    await work();
    expect(await judge(judgeKey("cut"))).toMatchObject({
      pairs: sealed.length,
      sealed: sealed.length,
      tpr: { estimate: 1 },
    });
  });

  test("an import sets the share before it stores a label, and cannot lower it", async () => {
    const rows = Array.from({ length: 50 }, (_, at) => `r${at},q${at},a${at},pass`);
    const mapping = {
      task: "kept_back",
      id: "id",
      input: "q",
      output: "a",
      labels: [{ column: "human" }],
      selection: "random",
    };
    const file = ["id,q,a,human", ...rows].join("\n");
    await importFile(app, rig.owner, { ...mapping, holdoutShare: 0.4 }, file);
    const { share, sealed, working } = await rig.owner.get("/tasks/kept_back/test-set?property=quality");
    expect([share, sealed + working]).toEqual([0.4, 50]);
    expect(sealed).toBeGreaterThan(8);
    await expect(importFile(app, rig.owner, { ...mapping, holdoutShare: 0 }, file)).rejects.toThrow("would_unseal");
  });

  test("a judge that memorises the working labels scores 100% on its trial, and does not meet the bar", async () => {
    const { name, path, at, send } = await setUp({ task: { judges: [] } });
    await rig.owner.patch(`${path}/policy`, { holdoutShare: 0.4 });
    const truth = Object.fromEntries(Array.from({ length: 160 }, (_, id) => [id, id % 2 ? "pass" : "fail"]));
    await send(Object.keys(truth).map((id) => aCase(id)));
    await rig.owner.post(`${path}/samples`, { properties: ["quality"], size: 160, confirmFails: false });
    await putLabels(app, rig.owner, name, truth);
    // It learns all that the API shows an owner, and passes any case that it does not know.
    const { cases } = await rig.owner.get(`${path}/cases?gold=any&limit=200`);
    const learnt = new Map(cases.map(({ id, gold }) => [id, gold[0].verdict]));
    rig.mock.reply = ({ user }) =>
      completion({ reason: "I recall it.", verdict: learnt.get(user.match(/question (\d+)/)[1]) ?? "pass" });
    app.advance(0.01);
    await rig.owner.post(`${at}/run`, { over: "gold" });
    await work();
    expect(rig.mock.requests).toHaveLength(learnt.size);
    expect((await rig.owner.get(`${at}/comparison`)).rates[0]).toMatchObject({
      tpr: { estimate: 1 },
      tnr: { estimate: 1 },
    });

    await rig.owner.post(`${at}/registration`, {});
    await work();
    const [judge] = (await rig.owner.get(`${path}/calibration`)).evaluators;
    expect(judge).toMatchObject({ status: "below", basis: "fresh", pairs: 160 - learnt.size, tpr: { estimate: 0 } });
  }, 60_000);
});

test("a version at a threshold follows its source's scores, and is not measured on the groups that it was picked on", async () => {
  const task = await governedTask(app);
  const { owner, path, name } = task;
  // Judge a passes everything, though a score under 3 is a failure.
  const scored = (score) => [{ evaluator: judgeKey(), verdict: "pass", score }];
  async function label(from, count, group = (_) => undefined) {
    const numbers = Array.from({ length: count }, (_, at) => from + at);
    await owner.post(`${path}/cases`, {
      cases: numbers.map((id) => ({ ...aCase(id), verdicts: scored(1 + (id % 4)), group: group(id) })),
    });
    await owner.post(`${path}/samples`, { properties: ["quality"], size: count, confirmFails: false });
    await putLabels(app, owner, name, Object.fromEntries(numbers.map((id) => [id, id % 4 < 2 ? "fail" : "pass"])));
    await work();
  }
  await label(0, 40, (id) => (id === 0 ? "seen" : undefined));
  const [side] = (await owner.get(`${path}/comparison?a=${judgeKey()}`)).sides;
  expect(side.auc.estimate).toBe(1);
  expect(side.thresholds.map(({ score, misses, falseAlarms }) => [score, misses, falseAlarms])).toEqual([
    [1, 20, 0],
    [2, 10, 0],
    [3, 0, 0],
    [4, 0, 10],
  ]);
  const count = async (query) =>
    (await owner.get(`${path}/case-count?evaluator=${judgeKey()}&counted=true&${query}`)).count;
  expect([await count("gold=fail&scoreFrom=2"), await count("gold=pass&scoreBelow=4")]).toEqual([10, 10]);

  const draft = (method) =>
    owner.try.post(`${path}/runnables`, {
      property: "quality",
      version: "cut",
      method: { kind: "threshold", ...method },
    });
  expect((await draft({ of: judgeKey("none"), passAt: 3 })).error.code).toBe("unknown_evaluator");
  expect((await draft({ of: judgeKey() })).error.message).toContain("passAt or failAt");
  const { body } = await draft({ of: judgeKey(), passAt: 3 });
  await owner.post(`${path}/runnables/${body.id}/registration`, {});
  await work();
  const cut = async () => (await owner.get(`${path}/calibration`)).evaluators.find(({ version }) => version === "cut");
  expect(await cut()).toMatchObject({ pairs: 0, status: "uncalibrated" });
  await label(100, 44, (id) => (id < 104 ? "seen" : undefined));
  expect(await cut()).toMatchObject({ pairs: 40, basis: "fresh", tpr: { estimate: 1 }, tnr: { estimate: 1 } });

  // All 84 labels are fresh for judge a. Against it, the 44 that the version was built from are not its errors.
  const stored = await loadTask(app.db, name);
  const [candidate, incumbent] = ["a", "cut"].map((version) => findEvaluator(stored, judgeKey(version)));
  const { facts } = await measureForDecision({ ...app.context(), task: stored }, incumbent, { candidate });
  expect(facts).toMatchObject({
    overall: { pairs: 40, errorRate: { estimate: 0 } },
    uncounted: { missingVerdicts: 0 },
  });

  const verdicts = async () =>
    (await owner.get(`${path}/cases/late`)).verdicts
      .filter((it) => it.evaluator === judgeKey("cut"))
      .map((it) => it.verdict);
  await owner.post(`${path}/cases`, { cases: [aCase("late")] });
  await work();
  expect(await verdicts()).toEqual([]);
  await owner.post(`${path}/verdicts`, { verdicts: [{ case: "late", evaluator: judgeKey(), verdict: "error" }] });
  await owner.post(`${path}/verdicts`, { verdicts: [{ case: "late", attempt: 2, ...scored(2.5)[0] }] });
  expect(await verdicts()).toEqual(["error", "fail"]);
}, 60_000);
