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
import { runQueuedJobs } from "./run-queued-jobs";
import { labelledCases } from "./sealed";

// Every GET route of the table is read, the hidden labels are turned into their opposites, and it is read again. An
// answer that changes gives them away. A new route is tested without being listed.

const app = testConsole();

/** The routes that total all the gold. No note or tag may show in these either, and their narrow forms are tested below. */
const TOTALS = `GET /home, GET /overview, GET /metrics, GET …/health, GET …/calibration, GET …/pass-rate, GET …/trend,
  GET …/comparison, GET …/governance, GET …/samples/forecast, GET …/unconfirmed-fails, GET …/ladder,
  GET …/progress, GET …/failure-modes, GET …/ranking, GET …/workers`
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
  // The lanes count jobs, which any label queues.
  const isCrawled = ({ method, path }) => method === "GET" && !["/openapi.json", "/lanes"].includes(path);
  for (const { method, path, query } of routes.filter(isCrawled)) {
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
    const all = await labelledCases(app, task.name);
    [sealed, working] = [all.filter((it) => it.sealed), all.filter((it) => !it.sealed)];
    await relabel(task.owner, task.name, sealed, "hidden");
    await relabel(task.owner, task.name, working, "shown");
    await task.trust();
    const motion = await task.pass({ kind: "autonomy", to: "hotl" });
    const method = { kind: "threshold", of: judgeKey(), passAt: 2 };
    const draft = await task.owner.post(`${task.path}/runnables`, { property: "quality", version: "cut", method });
    await task.owner.post(`${task.path}/runnables/${draft.id}/run`, { over: "gold" });
    await runQueuedJobs(app.db, app.now);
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
        // An alarm may rise on sealed labels, which moves the day that these two are split at.
        changeFails: change.before.goldFails + change.after.goldFails,
        periodIsWorking: period.goldFails <= change.before.goldFails + change.after.goldFails,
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
      periodIsWorking: true,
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
