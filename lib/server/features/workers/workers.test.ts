import { expect, test } from "vitest";
import { judge, judgeKey, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { flawless, judgedTask } from "@/test/judged";

const app = testConsole();

/** Runs in which a worker answers the inputs from `from` on, one each. The judge is always right. */
const answers = (worker, from, count, gold, repeats = 1) =>
  Array.from({ length: count }, (_, at) => [repeats, gold, gold, { worker, input: `question ${from + at}` }]);

const countOf = async (task, filter) =>
  (await task.owner.get(`${task.path}/case-count?${new URLSearchParams({ property: "quality", ...filter })}`)).count;

test("a worker that looks better on easier inputs is shown to be worse on the same ones", async () => {
  const task = await judgedTask(app);
  await task.send(5, ...answers("old", 0, 70, "pass"), ...answers("old", 70, 30, "fail"));
  await task.send(
    1,
    ...answers("new", 0, 50, "pass", 2),
    ...answers("new", 50, 50, "fail"),
    ...answers("new", 500, 150, "pass"),
  );
  const pair = { a: "new", b: "old" };
  expect(await task.read("workers/comparison", pair)).toMatchObject({
    result: "unknown",
    answer: expect.stringContaining("They share 100 inputs, but no label counts"),
    unlabelled: 250,
  });
  await task.label();

  expect((await task.read("workers")).workers).toMatchObject([
    {
      worker: "new",
      cases: 300,
      labelled: 300,
      fails: 50,
      source: "labels",
      passRate: { estimate: expect.closeTo(250 / 300, 9) },
    },
    {
      worker: "old",
      cases: 100,
      labelled: 100,
      fails: 30,
      source: "labels",
      passRate: { estimate: expect.closeTo(0.7, 9) },
    },
  ]);
  const comparison = await task.read("workers/comparison", pair);
  expect(comparison).toMatchObject({
    result: "worse",
    answer: expect.stringMatching(
      /^new is worse than old\. On the same inputs it passes 50% against 70%: 20 points fewer/,
    ),
    sharedInputs: 100,
    a: { labelled: 150 },
    pairs: { better: { inputs: 0 }, worse: { inputs: 20, cases: 20 }, same: { inputs: 80, cases: 130 } },
  });
  const swapped = await task.read("workers/comparison", { a: "old", b: "new" });
  expect([swapped.result, swapped.difference.lower]).toEqual([
    "better",
    expect.closeTo(-comparison.difference.upper, 9),
  ]);
  const paired = { worker: "new", pairedWith: "old" };
  expect(await countOf(task, paired)).toBe(150);
  expect(await countOf(task, { ...paired, pairedResult: "worse" })).toBe(20);
  await expect(task.read("workers/comparison", { a: "new", b: "olde" })).rejects.toThrow(/names the worker/);
  await expect(task.read("workers/comparison", { a: "new", b: "new" })).rejects.toThrow(/two different/);
});

test("a worker with no labels gets a judge's corrected rate, and no comparison without shared inputs", async () => {
  const task = await judgedTask(app);
  expect((await task.read("workers")).workers).toEqual([]);
  await task.labelled(5, ...flawless({ worker: "old" }));
  const [alone] = (await task.read("workers")).workers;
  expect(alone).toMatchObject({ source: "labels", labelled: 80, passRate: { estimate: 0.5 } });

  await task.send(1, [90, "pass", "pass", { worker: "new" }], [10, "fail", "fail", { worker: "new" }]);
  expect((await task.read("workers")).workers).toMatchObject([
    { worker: "new", source: "judge", judge: judgeKey(), labelled: 0, passRate: { estimate: expect.closeTo(0.9) } },
    { worker: "old", source: "labels", judge: null },
  ]);
  expect(await task.read("workers/comparison", { a: "new", b: "old" })).toMatchObject({
    result: "unknown",
    answer: expect.stringContaining("They share no input"),
    nextStep: expect.stringMatching(/^Run new on/),
  });
});

test("a worker is compared with the cases that name none", async () => {
  const task = await judgedTask(app);
  await task.send(5, ...answers(undefined, 0, 60, "pass"), ...answers(undefined, 60, 40, "fail"));
  expect((await task.owner.try.get(`${task.path}/workers/comparison`)).status).toBe(422);
  await task.labelled(1, ...answers("new", 0, 90, "pass"), ...answers("new", 90, 10, "fail"));
  expect(await task.read("workers/comparison", { a: "new" })).toMatchObject({
    answer: expect.stringMatching(/^new is better than the unnamed worker\. .* 90% against 60%/),
    b: { worker: null, labelled: 100 },
  });
});

test("where only the old worker's answers are labelled, the comparison asks for the new one's", async () => {
  const task = await judgedTask(app);
  await task.labelled(5, ...answers("old", 0, 40, "pass"));
  await task.send(1, ...answers("new", 0, 40, "pass"));
  expect((await task.read("workers/comparison", { a: "new", b: "old" })).answer).toMatch(/on those for new\.$/);
  await expect(task.read("workers/comparison", { a: "new" })).rejects.toThrow(/Every case .* names a worker/);
});

test("sealed labels are in no worker's rate, no comparison and no step of the drift score", async () => {
  const task = await judgedTask(app);
  await task.labelled(20, ...flawless({ worker: "first" }));
  await task.owner.patch(`${task.path}/policy`, { holdoutShare: 0.5 });
  const ids = await task.send(3, ...answers("old", 1000, 120, "pass"), ...answers("new", 1000, 120, "pass"));
  await task.label({ confirmFails: false });
  const read = async () => ({
    workers: await task.read("workers"),
    comparison: await task.read("workers/comparison", { a: "new", b: "old" }),
    cusum: (await task.read("trend")).gold.cusum,
  });
  const before = await read();
  const { sealed } = (await task.read("trend")).gold.scored;
  expect(sealed).toBeGreaterThan(20);
  expect(before.comparison.a.labelled + before.comparison.b.labelled).toBe(ids.length - sealed);

  const hidden = await app.db.query`
    SELECT c.external_id AS id FROM seals s JOIN cases c ON c.id = s.case_id JOIN tasks t ON t.id = c.task_id
    WHERE t.name = ${task.name} LIMIT 3`;
  await putLabels(app, task.owner, task.name, Object.fromEntries(hidden.map(({ id }) => [id, "fail"])));
  expect((await task.read("calibration")).evaluators[0].counts.goldFail.pass).toBe(3);
  expect(await read()).toEqual(before);
});

test("judges are ranked with their cost, and labels that do not count are told apart", async () => {
  const task = await judgedTask(app, { judges: ["a", "b"] });
  const said = (a, b) => [
    { evaluator: judgeKey("a"), verdict: a, costUsd: 0.5 },
    { evaluator: judgeKey("b"), verdict: b },
  ];
  await task.labelled(
    2,
    [40, "fail", said("fail", "fail")],
    [20, "fail", said("pass", "fail")],
    [60, "pass", said("pass", "pass")],
  );
  expect((await task.read("ranking")).properties[0].judges).toMatchObject([
    { key: judgeKey("b"), costPerVerdictUsd: null, lead: null },
    { key: judgeKey("a"), costPerVerdictUsd: 0.5, lead: { result: "real", cases: 120, leaderBetterAt: ["tpr"] } },
  ]);

  const [one, two] = await task.send(1, [2, "pass", "pass"]);
  await putLabels(app, task.owner, task.name, { [one]: "pass", [two]: "fail" });
  expect((await task.read("hand-picked")).properties).toEqual([{ property: "quality", cases: 2, fails: 1 }]);
  expect(await countOf(task, { gold: "settled", handPicked: true })).toBe(2);

  app.advance(1);
  await task.owner.post(`${task.path}/evaluators`, judge("late"));
  const verdicts = Array.from({ length: 10 }, (_, at) => ({
    case: String(at + 1),
    evaluator: judgeKey("late"),
    verdict: "fail",
  }));
  await task.owner.post(`${task.path}/verdicts`, { verdicts });
  const { sides } = await task.read("comparison", { a: judgeKey("late"), b: judgeKey("a") });
  expect(sides.map(({ olderGold }) => olderGold)).toEqual([10, 0]);
});
