import { beforeAll, expect, test } from "vitest";
import { spendBudgets } from "@/lib/server/evidence/samples/budgets";
import { aCase, judgeKey, newTask, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person("owner")));

let sent = 0;
const casesOf = (count, verdict, fields?) => Array.from({ length: count }, () => aCase(++sent, { a: verdict }, fields));

/** Sends cases with a verdict, draws them all and labels them. */
async function judged({ name, path }, count, gold, verdict, fields?) {
  const cases = casesOf(count, verdict, fields);
  await owner.post(`${path}/cases`, { cases });
  await owner.post(`${path}/samples`, { properties: ["quality"], size: count });
  await putLabels(app, owner, name, Object.fromEntries(cases.map(({ id }) => [id, gold])));
}

async function goodJudge(fields?) {
  const task = await newTask(owner);
  await judged(task, 40, "fail", "fail", fields);
  await judged(task, 40, "pass", "pass", fields);
  return { ...task, read: async (query = "") => (await owner.get(`${task.path}/calibration${query}`)).evaluators[0] };
}

test("a judge with no labels has no data, not a rate of 0", async () => {
  const { path } = await newTask(owner);
  const none = { estimate: null, lower: 0, upper: 1 };
  expect(await owner.get(`${path}/calibration?class=unseen`)).toMatchObject({
    positive: "fail",
    evaluators: [
      { key: judgeKey(), status: "uncalibrated", calibrationAgeDays: null, tpr: none, tnr: none, abstentionRate: none },
    ],
  });
});

test("a class has a status of its own", async () => {
  const task = await goodJudge({ class: "short" });
  await judged(task, 6, "fail", "pass", { class: "long" });
  expect((await task.read()).classes.map((it) => [it.class, it.status])).toEqual([
    ["long", "below"],
    ["short", "meets"],
  ]);
  expect(await task.read("?class=long")).toMatchObject({ status: "below", counts: { goldFail: { pass: 6, fail: 0 } } });
});

test("dates change the figures and never the status, and a bare day includes all of it", async () => {
  const task = await goodJudge({ occurredAt: "2026-05-20T23:30:00Z" });
  expect(await task.read("?from=2026-05-21")).toMatchObject({ status: "meets", pairs: 0, tpr: { estimate: null } });
  expect((await task.read("?from=2026-05-20&to=2026-05-20")).pairs).toBe(80);
  expect((await owner.try.get(`${task.path}/calibration?to=yesterday`)).error.message).toContain("ISO 8601");
});

test("a change of the bars shows in the next read", async () => {
  const task = await goodJudge();
  await owner.patch(`${task.path}/policy`, { minTpr: 0.99 });
  expect((await task.read()).status).toBe("inconclusive");
});

test("a drift alarm shows at once, and the monitor, never a read, enters it in the ledger once", async () => {
  const task = await goodJudge({ occurredAt: app.daysAgo(5) });
  await judged(task, 12, "fail", "pass", { occurredAt: app.daysAgo(2) });
  const readings = await Promise.all([task.read(), task.read(), task.read()]);
  for (const reading of [...readings, await task.read()])
    expect(reading).toMatchObject({ status: "below", alarmStands: true, pairs: 4 });
  const entries = () => app.db.orm.ledgerEntry.count({ where: { task: task.name, type: "drift.alarmed" } });
  expect(await entries()).toBe(0);
  await Promise.all([1, 2, 3].map(() => owner.post(`${task.path}/monitor`)));
  expect(await entries()).toBe(1);
  expect(await task.read()).toMatchObject({ status: "below", alarmStands: true, pairs: 4 });
});

test("the forecast of a draw is close to what its labels then give", async () => {
  const { name, path } = await newTask(owner);
  const cases = Array.from({ length: 2_000 }, (_, id) =>
    aCase(id, { a: (id % 2 === 0) === id % 20 < 18 ? "fail" : "pass" }),
  );
  await owner.post(`${path}/cases`, { cases });
  const [{ after, assumed }] = (await owner.get(`${path}/samples/forecast?property=quality&size=600`)).evaluators;
  await owner.post(`${path}/samples`, { properties: ["quality"], size: 600 });
  const queue = await queuedCases(app, name);
  await putLabels(app, owner, name, Object.fromEntries(queue.map((id) => [id, id % 2 ? "pass" : "fail"])));
  const { tpr } = (await owner.get(`${path}/calibration`)).evaluators[0];
  expect(assumed).toBe(true);
  expect(after.tpr.upper - after.tpr.lower).toBeCloseTo(tpr.upper - tpr.lower, 1.3);
});

test("a weekly budget tops the queue up each week, until it is stopped", async () => {
  const { name, path } = await newTask(owner);
  await owner.post(`${path}/cases`, { cases: casesOf(100, "pass") });
  const { id } = await owner.post(`${path}/budgets`, { properties: ["quality"], size: 20 });
  const queueAfter = async (days) => {
    await spendBudgets.run({ db: app.db, now: app.advance(days) });
    return queuedCases(app, name);
  };
  const labelSome = async () =>
    putLabels(
      app,
      owner,
      name,
      Object.fromEntries((await queuedCases(app, name)).slice(0, 15).map((it) => [it, "pass"])),
    );
  await labelSome();
  expect(await queueAfter(6)).toHaveLength(5);
  expect(await queueAfter(1)).toHaveLength(20);
  expect(await owner.get(`${path}/samples`)).toMatchObject({
    samples: [{ drawn: 35, labelled: 15 }],
    budgets: [{ lastNote: "Drew 15 cases." }],
  });
  await owner.delete(`${path}/budgets/${id}`);
  await labelSome();
  expect(await queueAfter(7)).toHaveLength(5);
});
