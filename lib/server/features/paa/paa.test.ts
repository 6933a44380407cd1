import { beforeAll, expect, test } from "vitest";
import { aCase, judge, judgeKey, newTask, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person("owner")));

const exported = async (path, kind) =>
  ((await owner.get(`${path}/paa?kind=${kind}`)) ?? "").split("\n").filter(Boolean).map(JSON.parse);

/** A task with one judged and labelled case, and that case's two records addressed to an empty task. */
async function recordsForNewTask() {
  const [source, target] = [await newTask(owner), await newTask(owner)];
  await owner.post(`${source.path}/cases`, { cases: [aCase("a/b", { a: "fail" }, { class: "long", worker: "v2" })] });
  await putLabels(app, owner, source.name, { "a/b": "pass" });
  const records = (await exported(source.path, "evidence-records")).map((it) => ({ ...it, task: target.name }));
  return { ...target, records };
}
const foreign = (record, value, changes = {}) => ({
  ...record,
  payload_schema: "https://example.com/payload",
  verdict: { value, reason_codes: [] },
  ...changes,
});

test("each record names the declaration of its day, holds no free text, and keeps a scope that is declared", async () => {
  const { path, name } = await newTask(owner, { scopes: ["eu"] });
  const verdicts = [{ evaluator: judgeKey(), verdict: "pass", reason: "private words", costUsd: 0, latencyMs: 1500 }];
  await owner.post(`${path}/cases`, { cases: [aCase(1, {}, { scope: "eu", verdicts }), aCase(2, { a: "pass" })] });
  app.advance(1);
  await owner.post(`${path}/evaluators`, judge("b"));
  await putLabels(app, owner, name, { 1: "fail" });

  const evidence = await exported(path, "evidence-records");
  expect(evidence).toMatchObject([
    { declaration_version: 1, scope: "eu", evaluator: judge(), verdict: { value: "pass" } },
    { declaration_version: 2, evaluator: { technique: "human" }, verdict: { value: "fail" } },
  ]);
  expect(JSON.stringify(evidence)).not.toMatch(/private words|question 1/);
  expect(await exported(path, "operating-records")).toMatchObject([
    { price: null, components: [{ quantity: 1500, price: { amount: 0 } }] },
  ]);
});

test("exported records import elsewhere as the same verdict and label, which counts toward no rate", async () => {
  const { path, records } = await recordsForNewTask();
  expect(await owner.post(`${path}/paa`, { records })).toMatchObject({ cases: 1, verdicts: 1, labels: 1 });
  expect(await owner.get(`${path}/cases/a%2Fb`)).toMatchObject({
    class: "long",
    worker: "v2",
    verdicts: [{ verdict: "fail" }],
    labels: [{ verdict: "pass", imported: { by: "owner" } }],
  });
  expect((await owner.get(`${path}/cases?counted=true`)).cases).toEqual([]);
  expect((await owner.get("/ledger?limit=1")).entries[0].sentence).toMatch(/^Imported 2 PAA records/);
});

test("words and scores are mapped, attempts follow their times, and a score of 0 fails", async () => {
  const { path, records } = await recordsForNewTask();
  const at = (minute) => {
    const time = `2026-05-01T10:0${minute}:00Z`;
    return { record_id: `r${minute}`, timestamps: { started_at: time, completed_at: time, recorded_at: time } };
  };
  const send = (...sent) => owner.post(`${path}/paa`, { records: sent, values: { Approve: "pass" }, passAt: 0.5 });
  await send(foreign(records[0], 0, at(2)), foreign(records[0], " approve ", at(1)));
  await send(foreign(records[0], 0.5, at(3)));
  expect((await owner.get(`${path}/cases/a%2Fb`)).verdicts).toMatchObject([
    { attempt: 1, verdict: "pass" },
    { attempt: 2, verdict: "fail", score: 0 },
    { attempt: 3, verdict: "pass" },
  ]);
});

test("one bad record stores nothing, and is named", async () => {
  const { path, records } = await recordsForNewTask();
  const [verdict, label] = records;
  const future = { ...verdict.timestamps, completed_at: "2030-01-01T00:00:00Z" };
  const refusals = [
    [foreign(verdict, "revise"), 422, /^\/records\/1\/verdict\/value: "revise" is not a verdict/],
    [{ ...verdict, payload: { ...verdict.payload, score: "n/a" } }, 422, /^\/records\/1\/payload\/score: /],
    [foreign(verdict, 0.4), 422, /passAt/],
    [{ ...verdict, timestamps: future }, 422, /^\/records\/1: .* future/],
    [
      { ...verdict, timestamps: { ...verdict.timestamps, completed_at: "0000-01-01T00:00:00Z" } },
      422,
      /completed_at: The year/,
    ],
    [{ ...verdict, task: "other" }, 422, /not one of this task's/],
    [{ ...verdict, record_id: label.record_id }, 409, /other content/],
  ];
  for (const [record, status, message] of refusals) {
    const answer = await owner.try.post(`${path}/paa`, { records: [label, record] });
    expect([answer.status, answer.error.message]).toEqual([status, expect.stringMatching(message)]);
  }
  expect((await owner.get(path)).caseCount).toBe(0);
});

test("a pipeline key imports verdicts, but neither imports nor exports labels", async () => {
  const { path, records } = await recordsForNewTask();
  const pipeline = await app.key("pipeline");
  expect((await pipeline.try.post(`${path}/paa`, { records })).status).toBe(403);
  expect(await pipeline.post(`${path}/paa`, { records: [records[0]] })).toMatchObject({ verdicts: 1 });
  expect((await pipeline.try.get(`${path}/paa`)).status).toBe(403);
});
