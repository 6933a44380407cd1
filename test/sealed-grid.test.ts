import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import yauzl from "yauzl";
import { routes } from "@/lib/http/routes";
import { ROLES } from "@/lib/schemas/roles";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { writeLabels } from "@/lib/server/evidence/gold/write-labels";
import { aCase, judgeKey, putLabels } from "./builders";
import { testConsole } from "./console";
import { governedTask } from "./governance";
import { importFile } from "./imports";
import { completion } from "./model-server";
import { runnerRig } from "./runner";

// Every GET route of the table is read, the hidden labels are turned into their opposites, and it is read again. An
// answer that changes gives them away. A new route is tested without being listed.

const app = testConsole();
const { rig, setUp, work } = runnerRig(app);

/** The routes that total all the gold. No note or tag may show in these either, and their narrow forms are tested below. */
const TOTALS = `GET /home, GET /overview, GET /metrics, GET …/health, GET …/calibration, GET …/pass-rate, GET …/trend,
  GET …/comparison, GET …/governance, GET …/samples/forecast, GET …/unconfirmed-fails, GET …/ladder`
  .split(/,\s+/)
  .map((it) => it.replace("…", "/tasks/{task}"));

const QUERIES = [
  {},
  { gold: "fail", format: "jsonl", kind: "evidence-records" },
  { gold: "pass", format: "xlsx", worker: "w1" },
  { gold: "none", verdict: "pass" },
  { counted: "true", allGold: "true", gold: "fail", class: "long" },
  { tag: "hidden-fail" },
  { untagged: "true" },
  { q: "hidden" },
];
const BASE = {
  property: "quality",
  evaluator: judgeKey(),
  a: judgeKey(),
  format: "csv",
  kind: "archive",
  limit: "200",
};
const REQUIRED = { "GET /tasks/{task}/traffic": { by: "day" }, "GET /tasks/{task}/samples/forecast": { size: "50" } };

async function unzip(buffer) {
  const zip = await promisify(yauzl.fromBuffer)(buffer);
  const entries = [];
  await new Promise((resolve) => zip.on("entry", (it) => entries.push(it)).on("end", resolve));
  // A workbook's properties hold the time at which it was written.
  const files = entries.filter(({ fileName }) => !fileName.startsWith("docProps/"));
  const open = promisify(zip.openReadStream.bind(zip));
  return (await Promise.all(files.map(async (it) => `${it.fileName} ${await text(await open(it))}`))).join("\n");
}

/** Each answer as `[address, url, text]`. `ids` are the values to try for `{id}`, by the word before it. */
async function crawl(caller, task, ids) {
  const answers = [];
  for (const { method, path, query } of routes.filter((it) => it.method === "GET" && it.path !== "/openapi.json")) {
    const address = `${method} ${path}`;
    const queries = QUERIES.map((more) => {
      const given = Object.entries({ ...BASE, ...more }).filter(([name]) => name in (query?.shape ?? {}));
      return String(new URLSearchParams({ ...Object.fromEntries(given), ...REQUIRED[address] }));
    });
    for (const id of ids[path.match(/(\w+)\/{id}/)?.[1]] ?? ["1"]) {
      const values = { task, id, ref: "quality_rubric" };
      for (const search of new Set(queries)) {
        const url = `${path.replace(/{(\w+)}/g, (_, name) => values[name] ?? "1")}?${search}`;
        const response = await caller.send("GET", url);
        expect(response.status, url).toBeLessThan(500);
        const body = Buffer.from(await response.arrayBuffer());
        answers.push([address, url, body.subarray(0, 2).toString() === "PK" ? await unzip(body) : body.toString()]);
      }
    }
  }
  return answers;
}

const changedBetween = (before, after) => [
  ...new Set(before.filter(([, , body], at) => body !== after[at][2]).map(([address]) => address)),
];
const naming = (answers, word) => [
  ...new Set(answers.filter(([, , body]) => body.includes(word)).map(([address]) => address)),
];

/** The drawn cases of a task with their gold, straight from the store. */
const casesOf = (name) => app.db.query`
  SELECT c.id AS "caseId", c.external_id AS id, g.state,
    EXISTS (SELECT FROM seals s WHERE s.case_id = c.id AND s.unsealed_at IS NULL) AS sealed
  FROM cases c JOIN tasks t ON t.id = c.task_id JOIN gold g ON g.case_id = c.id WHERE t.name = ${name} ORDER BY c.id`;

async function relabel(person, name, cases, word, flip = false) {
  const labels = cases.map(({ caseId, state }) => {
    const verdict = (state === "pass") !== flip ? "pass" : "fail";
    const said = { verdict, reason: `${word} note`, tags: verdict === "fail" ? [`${word}-fail`] : [] };
    return {
      caseId,
      userId: person.id,
      rater: `user:${person.id}`,
      sighted: false,
      score: verdict === "pass" ? 5 : 1,
      ...said,
    };
  });
  const task = await loadTask(app.db, name);
  await app.db.transaction((tx) => writeLabels(tx, task, "quality", labels, app.now));
}

describe("on every route", () => {
  let task, viewer, ids, sealed, working;

  beforeAll(async () => {
    task = await governedTask(app, { judges: ["a", "b"] });
    viewer = await app.person(ROLES, { tasks: [task.name] });
    await task.owner.patch(`${task.path}/policy`, { holdoutShare: 0.4, minPassRate: 0.5 });
    const cases = Array.from({ length: 160 }, (_, at) => {
      const verdict = at % 4 ? "pass" : "fail";
      const verdicts = ["a", "b"].map((it) => ({ evaluator: judgeKey(it), verdict, score: (at % 4) + (at % 3) / 4 }));
      return { ...aCase(at), verdicts, class: at % 3 ? "long" : "short", worker: "w1" };
    });
    await task.owner.post(`${task.path}/cases`, { cases });
    await task.owner.post(`${task.path}/samples`, { properties: ["quality"], size: 160, confirmFails: false });
    await putLabels(app, task.owner, task.name, Object.fromEntries(cases.map((it) => [it.id, it.verdicts[0].verdict])));
    const all = await casesOf(task.name);
    [sealed, working] = [all.filter((it) => it.sealed), all.filter((it) => !it.sealed)];
    await relabel(task.owner, task.name, sealed, "hidden");
    await relabel(task.owner, task.name, working, "shown");
    await task.trust();
    const motion = await task.pass({ kind: "autonomy", to: "hotl" });
    const method = { kind: "threshold", of: judgeKey(), passAt: 2 };
    const draft = await task.owner.post(`${task.path}/runnables`, { property: "quality", version: "cut", method });
    await task.owner.post(`${task.path}/runnables/${draft.id}/run`, { over: "gold" });
    await work();
    ids = { cases: [sealed[0].id, working[0].id], runnables: [draft.id], motions: [motion.id] };
  }, 60_000);

  test("blindness hides the labels of a case that the caller holds for review", async () => {
    const target = working.at(-1);
    await relabel(task.owner, task.name, [{ ...target, state: "fail" }], "blind");
    // The PAA archive holds the records of the labels that a motion cited.
    await task.owner.post(`${task.path}/demotions`, { reason: "To be promoted again" });
    app.advance(0.001);
    const cited = (await app.db.orm.motion.findMany({ where: { kind: "autonomy" } })).at(-1);
    const own = { ...ids, cases: [target.id] };
    const label = await app.db.orm.label.findFirst({ where: { caseId: target.caseId, id: { in: cited.citedLabels } } });
    const inArchive = (answers) =>
      answers.some(([address, , body]) => address.endsWith("/paa") && new RegExp(`labels/${label.id}\\b`).test(body));
    const open = await crawl(viewer, task.name, own);
    expect(naming(open, "blind note")).toContain("GET /tasks/{task}/cases/{id}");
    expect(inArchive(open)).toBe(true);

    await task.owner.post(`${task.path}/cases/${target.id}/challenge`, {
      property: "quality",
      reason: "Read it again",
    });
    const { assignment } = await viewer.post("/review/next", { task: task.name });
    const held = await crawl(viewer, task.name, own);
    expect(naming(held, "blind note")).toEqual([]);
    expect(inArchive(held)).toBe(false);
    await viewer.post(`/review/${assignment}/release`, {});
  }, 120_000);

  test("sealed labels change no answer but the totals, and none shows their notes or tags", async () => {
    // Given again now, so that the labels of both crawls have the same time.
    await relabel(task.owner, task.name, sealed, "hidden");
    const before = await crawl(viewer, task.name, ids);
    expect(naming(before, "shown note")).toEqual(
      expect.arrayContaining(["GET /tasks/{task}/cases", "GET /tasks/{task}/export"]),
    );
    const narrow = async () => {
      const read = (what, query) => viewer.get(`${task.path}/${what}?${new URLSearchParams(query)}`);
      const [{ counts, tpr, sealed: count }] = (await read("calibration", { from: "2020-01-01" })).evaluators;
      const { rates, change, period } = (await read("trend", { evaluator: judgeKey(), worker: "w1" })).gold;
      const [{ thresholds, auc, againstPeople }] = (await read("comparison", { a: judgeKey() })).sides;
      const [byWorker] = (await read("comparison", { a: judgeKey(), worker: "w1" })).sides;
      const { corrected } = await read("pass-rate", { evaluator: judgeKey(), worker: "w1" });
      return {
        counts,
        tpr,
        count,
        rates,
        change,
        period,
        thresholds,
        auc,
        againstPeople,
        byWorker: byWorker.tpr,
        corrected,
      };
    };
    const narrowBefore = await narrow();
    expect(narrowBefore).toMatchObject({
      count: 0,
      againstPeople: { cases: expect.any(Number) },
      corrected: { estimate: expect.any(Number) },
    });

    await relabel(task.owner, task.name, sealed, "hidden", true);
    const after = await crawl(viewer, task.name, ids);
    for (const word of ["hidden note", "hidden-fail"]) expect(naming([...before, ...after], word)).toEqual([]);
    const changed = changedBetween(before, after);
    expect(changed).toContain("GET /tasks/{task}/calibration");
    expect(changed.filter((address) => !TOTALS.includes(address))).toEqual([]);
    expect(await narrow()).toEqual(narrowBefore);
  }, 120_000);
});

describe("a test set", () => {
  async function sealedTask(options = { passes: 60, fails: 60 }) {
    const task = await governedTask(app);
    await task.owner.patch(`${task.path}/policy`, { holdoutShare: 0.4 });
    await task.label(options);
    const all = await casesOf(task.name);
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
    expect((await casesOf(task.name)).filter((it) => it.sealed)).toEqual([]);
    for (const group of "abcdef") {
      const own = await task.label({ passes: 4, fields: { group } });
      expect(new Set((await casesOf(task.name)).filter(({ id }) => own.includes(id)).map((it) => it.sealed)).size).toBe(
        1,
      );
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
    const still = (await casesOf(task.name)).filter((it) => it.sealed).map(({ id }) => id);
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
    const left = (await casesOf(name)).filter((it) => it.sealed).length;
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
