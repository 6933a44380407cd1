import { beforeAll, describe, expect, test } from "vitest";
import { loadTask } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { aCase, judgeKey, newTask, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";
import { drawImported } from "./draw-imported";

const app = testConsole();
let owner;
beforeAll(async () => void (owner = await app.person("owner")));

const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);
// Judge a fails every tenth case and is right. Judge b fails every fourth.
const truth = (id) => (id % 10 === 0 ? "fail" : "pass");
const second = (id) => (id % 4 === 0 ? "fail" : "pass");
const classOf = (id) => (id % 3 === 0 ? "long" : "short");

async function taskOf(count, fields = () => ({})) {
  const task = await newTask(owner, { judges: ["a", "b"] });
  const send = (ids) =>
    owner.post(`${task.path}/cases`, {
      cases: ids.map((id) => aCase(id, { a: truth(id), b: second(id) }, { class: classOf(id), ...fields(id) })),
    });
  await send(range(0, count));
  const queue = async () => (await queuedCases(app, task.name)).map(Number);
  const label = (ids) => putLabels(app, owner, task.name, Object.fromEntries(ids.map((id) => [id, truth(id)])));
  return {
    ...task,
    send,
    queue,
    label,
    labelQueue: async () => label(await queue()),
    draw: (request) => owner.post(`${task.path}/samples`, { properties: ["quality"], ...request }),
    refusal: async (request) =>
      (await owner.try.post(`${task.path}/samples`, { properties: ["quality"], size: 5, ...request })).error.code,
    reading: async (query = "") => (await owner.get(`${task.path}/calibration${query}`)).evaluators[0],
    async importLabels(file, labelled) {
      await label(labelled);
      const row = await loadTask(app.db, task.name);
      const known = await storedCases(app.db, row.id, file.map(String));
      const rowIds = (ids) => ids.map((id) => known.get(String(id)).id);
      await drawImported(app.context(), row, {
        property: "quality",
        importId: "file",
        caseIds: rowIds(file),
        labelledIds: rowIds(labelled),
      });
    },
  };
}

describe("drawing", () => {
  test("a second draw on covered cases extends the first, and repeats no case", async () => {
    const task = await taskOf(100);
    const first = await task.draw({ size: 30 });
    expect(await task.draw({ size: 30 })).toEqual({ id: first.id, drawn: 30, extended: true, queued: 30 });
    expect(await task.draw({ size: 500 })).toMatchObject({ id: first.id, drawn: 40 });
    expect(await task.draw({ size: 5 })).toMatchObject({ id: first.id, drawn: 0 });
    const queue = await task.queue();
    expect(queue.toSorted((a, b) => a - b)).toEqual(range(0, 100));
    expect(queue.slice(0, 30)).not.toEqual(queue.slice(0, 30).toSorted((a, b) => a - b));
  });

  test("new cases make a new sample of those alone", async () => {
    const task = await taskOf(50);
    const first = await task.draw({ size: 10 });
    await task.labelQueue();
    await task.send(range(50, 80));
    expect((await task.draw({ size: 10 })).id).not.toBe(first.id);
    expect((await task.queue()).filter((id) => id >= 50)).toHaveLength(10);
    expect(await task.draw({ size: 5, extend: first.id })).toMatchObject({ id: first.id, drawn: 5 });
  });

  test("draws at the same moment never share a case", async () => {
    const task = await taskOf(100);
    const draws = await Promise.all([1, 2, 3].map(() => task.draw({ size: 20 })));
    expect(new Set(draws.map(({ id }) => id)).size).toBe(1);
    expect(await task.queue()).toHaveLength(60);
  });

  test("one judge: a quarter comes from its fails", async () => {
    const task = await taskOf(1000);
    await task.draw({ size: 100, by: [judgeKey("a")] });
    expect((await task.queue()).filter((id) => truth(id) === "fail")).toHaveLength(25);
  });

  test("two judges: 35% from each disagreement, 20% where both fail, 10% where both pass", async () => {
    const task = await taskOf(1000);
    await task.draw({ size: 100, by: [judgeKey("a"), judgeKey("b")] });
    const queue = await task.queue();
    const count = (a, b) => queue.filter((id) => truth(id) === a && second(id) === b).length;
    expect([count("fail", "pass"), count("pass", "fail"), count("fail", "fail"), count("pass", "pass")]).toEqual([
      35, 35, 20, 10,
    ]);
  });

  test("dates limit a new sample and an extension alike", async () => {
    const task = await taskOf(100, (id) => ({ occurredAt: id < 50 ? "2026-05-01T10:00:00Z" : "2026-05-02T10:00:00Z" }));
    await task.draw({ size: 10, to: "2026-05-01" });
    expect((await task.queue()).filter((id) => id < 50)).toHaveLength(10);

    const whole = await taskOf(100, (id) => ({
      occurredAt: id < 50 ? "2026-05-01T10:00:00Z" : "2026-05-02T10:00:00Z",
    }));
    await whole.draw({ size: 40 });
    await whole.labelQueue();
    await whole.draw({ size: 10, from: "2026-05-02" });
    expect((await whole.queue()).filter((id) => id >= 50)).toHaveLength(10);
  });

  test("says why it cannot draw", async () => {
    const task = await taskOf(20);
    await owner.post(`${task.path}/cases`, { cases: [aCase("unjudged")] });
    expect(await task.refusal({ by: [judgeKey("a")] })).toBe("judge_incomplete");
    expect(await task.refusal({ by: ["quality:human:1"] })).toBe("not_a_judge");
    expect(await task.refusal({ properties: ["tone"] })).toBe("no_human_evaluator");
    expect(await task.refusal({ class: "medium" })).toBe("no_cases");
    expect(await task.refusal({ extend: 999_999 })).toBe("not_found");
    expect((await task.draw({ size: 50, by: [judgeKey("a")], skipUnjudged: true })).drawn).toBe(20);
  });
});

describe("what counts", () => {
  test("a stratified sample counts once each stratum has a label, and is weighted", async () => {
    const task = await taskOf(1000);
    const { id } = await task.draw({ size: 200, by: [judgeKey("b")], failShare: 0.5 });
    const queue = await task.queue();
    await task.label(queue.filter((it) => second(it) === "fail"));
    expect(await task.reading()).toMatchObject({
      pairs: 0,
      tpr: { estimate: null },
      leftOut: [{ sample: id, labelled: 100, emptyStrata: 1 }],
    });

    await task.labelQueue();
    const { counts, tnr } = (await owner.get(`${task.path}/calibration`)).evaluators[1];
    const [passed, failed] = [counts.goldPass.pass * (750 / 100), counts.goldPass.fail * (250 / 100)];
    expect(tnr.estimate).toBeCloseTo(passed / (passed + failed), 10);
  });

  test("gold that no sample drew counts toward nothing, until the queue reaches its place", async () => {
    const task = await taskOf(200);
    await task.label(range(0, 100));
    expect((await task.reading()).pairs).toBe(0);
    expect(await task.draw({ size: 200 })).toMatchObject({ drawn: 200, queued: 100 });
    expect((await task.reading()).pairs).toBeLessThan(30);
    await task.labelQueue();
    expect((await task.reading()).pairs).toBe(200);
  });

  test("a class's sample adds to that class alone, and no case counts twice", async () => {
    const task = await taskOf(300);
    await task.draw({ size: 60 });
    await task.labelQueue();
    const before = (await task.reading("?class=long")).pairs;
    await task.draw({ size: 25, class: "long" });
    await task.labelQueue();
    expect((await task.reading("?class=long")).pairs).toBe(before + 25);
    expect((await task.reading()).pairs).toBe(60);

    await task.draw({ size: 300 });
    await task.labelQueue();
    expect((await task.reading("?class=long")).pairs).toBe(100);
    expect((await task.reading()).pairs).toBe(300);
  });

  test("an import extends the sample that covers its cases, and is a new sample of the rest", async () => {
    const task = await taskOf(100);
    await task.draw({ size: 20 });
    const first = await task.queue();
    await task.labelQueue();
    await task.send(range(100, 150));
    const labelled = range(0, 150).filter((id) => id % 2 === 0 && !first.includes(id));
    await task.importLabels(range(0, 150), labelled);
    expect((await task.reading()).pairs).toBe(20 + labelled.length);
    await task.importLabels(range(0, 150), labelled);
    expect((await task.reading()).pairs).toBe(20 + labelled.length);
    expect(await app.db.orm.sample.count({ where: { task: { name: task.name } } })).toBe(2);
  });

  test("a verdict that comes after the label makes a pair", async () => {
    const task = await newTask(owner);
    await owner.post(`${task.path}/cases`, { cases: [aCase(1, { a: "error" })] });
    await owner.post(`${task.path}/samples`, { properties: ["quality"], size: 1 });
    await putLabels(app, owner, task.name, { 1: "fail" });
    const goldFail = async () => (await owner.get(`${task.path}/calibration`)).evaluators[0].counts.goldFail;
    expect(await goldFail()).toEqual({ fail: 0, pass: 0, abstained: 0, error: 1 });
    await owner.post(`${task.path}/verdicts`, {
      verdicts: [{ case: "1", evaluator: judgeKey(), verdict: "fail", attempt: 2 }],
    });
    expect(await goldFail()).toEqual({ fail: 1, pass: 0, abstained: 0, error: 0 });
  });
});
