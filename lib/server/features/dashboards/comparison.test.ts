import { expect, test } from "vitest";
import { describeDifference } from "@/lib/rules/dashboards/describe-difference";
import { judge, judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { flawless, judgedTask } from "@/test/judged";

const app = testConsole();
const [a, b] = ["a", "b"].map(judgeKey);

test("two judges are compared case by case on the gold that both judged", async () => {
  const task = await judgedTask(app, { judges: ["a", "b"] });
  await task.labelled(
    3,
    [30, "fail", { a: "fail", b: "fail" }, { class: "short" }],
    [14, "fail", { a: "fail", b: "pass" }, { class: "long" }],
    [1, "fail", { a: "fail", b: "insufficient-evidence" }, { class: "long" }],
    [2, "fail", { a: "pass", b: "fail" }, { class: "long" }],
    [3, "fail", { a: "pass", b: "pass" }, { class: "long" }],
    [20, "pass", { a: "pass", b: "pass" }, { class: "easy" }],
    [7, "fail", { a: "pass" }],
  );
  const { cases, firstDay, sides, paired } = await task.read("comparison", { a, b });
  expect([cases, firstDay, sides[0].tpr.estimate, sides[1].tpr.estimate]).toEqual([70, "2026-05-29", 0.9, 32 / 49]);
  const difference = {
    estimate: expect.closeTo(0.26),
    lower: expect.closeTo(0.09471, 4),
    upper: expect.closeTo(0.41474, 4),
  };
  expect(paired.tpr).toEqual({ cases: 50, onlyA: 15, onlyB: 2, neither: 3, difference });
  expect(paired.classes).toMatchObject([
    { class: "easy", tpr: { cases: 0, difference: { estimate: null } } },
    { class: "long", tpr: { difference: { estimate: expect.closeTo(0.65) } } },
    { class: "short", tpr: { difference: { estimate: 0 } } },
  ]);

  const swapped = await task.read("comparison", { a: b, b: a });
  expect(describeDifference(swapped.paired, "b", "a")).toEqual(describeDifference(paired, "a", "b"));
  expect(describeDifference(paired, "a", "b")).toEqual([
    expect.stringMatching(/^a is better at catching failures, by 26\.0 points/),
    "Neither is shown to be better at passing good work.",
  ]);
  const easy = await task.read("comparison", { a, b, class: "easy" });
  expect(describeDifference(easy.paired, "a", "b")[0]).toMatch(/^No labelled case here is a failure/);
  const none = await task.read("comparison", { a, b, from: "2027-01-01" });
  expect(none).toMatchObject({ cases: 0, firstDay: null, sides: [{ tpr: { estimate: null } }, { thresholds: [] }] });
});

test("a sample stratified on both judges is weighted back to the traffic", async () => {
  const task = await judgedTask(app, { judges: ["a", "b"] });
  await task.send(1, [450, "fail", { a: "fail", b: "fail" }], [50, "fail", { a: "fail", b: "pass" }]);
  await task.label({ size: 60, by: [a, b] });
  const { tpr } = (await task.read("comparison", { a, b })).paired;
  expect(tpr.onlyA / tpr.cases).toBeGreaterThan(0.5);
  expect(tpr.difference.estimate).toBeCloseTo(0.1, 6);
});

test.each([
  ["good", true, (score) => score, [0.125, 0, 1, 0.25, 0.5, 1, 0.75, 0.5, 0.75, 0.875, 1, 0.75]],
  ["bad", false, (score) => 1 - score, [0.125, 1, 0, 0.25, 1, 0.75, 0.75, 0.5, 0.75, 0.875, 0.5, 1]],
])("the threshold of a score of something %s trades one rate for the other", async (_, highPasses, scale, points) => {
  const task = await judgedTask(app);
  const scored = (score) => [{ evaluator: a, verdict: score > 0.5 ? "pass" : "fail", score: scale(score) }];
  const runs = [
    [2, "fail", 0.125],
    [1, "pass", 0.25],
    [2, "fail", 0.75],
    [3, "pass", 0.875],
  ];
  await task.labelled(1, ...runs.map(([count, gold, score]) => [count, gold, scored(score)]));
  const [side] = (await task.read("comparison", { a })).sides;
  expect(side.highPasses).toBe(highPasses);
  expect(side.thresholds.flatMap(({ score, tpr, tnr }) => [score, tpr.estimate, tnr.estimate])).toEqual(points);
});

test("self-agreement takes one repeat a case, and no error", async () => {
  const task = await judgedTask(app);
  const tries = (...verdicts) =>
    verdicts.map((verdict, at) => ({ evaluator: a, verdict, attempt: at + 1, costUsd: 0.5 }));
  await task.send(
    1,
    [2, null, tries("pass", "pass", "fail")],
    [1, null, tries("error", "fail", "fail")],
    [1, null, tries("fail", "error", "pass")],
    [5, null, tries("error", "pass")],
  );
  const [side] = (await task.read("comparison", { a })).sides;
  expect(side).toMatchObject({ selfAgreement: { cases: 4, rate: { estimate: 0.75 } }, costPerVerdictUsd: 0.5 });
});

test("a downstream result is told by what the judge had said, whatever share of each has one", async () => {
  const task = await judgedTask(app);
  const basis = { kind: "downstream_result", ref: "refunds" };
  const outcome = { ...judge("1"), property: "kept", technique: "deterministic", evaluation_basis: basis };
  await task.owner.post(`${task.path}/evaluators`, outcome);
  const then = (verdict, result) => [
    { evaluator: a, verdict },
    { evaluator: "kept:deterministic:1", verdict: result },
  ];
  await task.send(5, [18, null, then("pass", "pass")], [2, null, then("pass", "fail"), { class: "long" }]);
  await task.send(4, [1, null, then("fail", "pass")], [3, null, then("fail", "fail")], [50, null, "fail"]);
  const downstream = async (query) => (await task.read("comparison", { a, ...query })).sides[0].downstream;
  expect(await downstream()).toMatchObject([
    { passed: { cases: 20, badRate: { estimate: 0.1 } }, failed: { cases: 4, badRate: { estimate: 0.75 } } },
  ]);
  expect(await downstream({ class: "long" })).toMatchObject([
    { passed: { cases: 2 }, failed: { badRate: { estimate: null } } },
  ]);

  await task.owner.post(`${task.path}/monitor`);
  expect((await task.owner.get(`${task.path}/alerts?evaluator=kept:deterministic:1`)).alerts).toEqual([]);
  const refusal = async (b) => (await task.owner.try.get(`${task.path}/comparison?a=${a}&b=${b}`)).error.code;
  expect([await refusal(a), await refusal("kept:deterministic:1")]).toEqual(["same_evaluator", "different_properties"]);
});

test("gold on both sides of a drift says so", async () => {
  const task = await judgedTask(app);
  await task.labelled(20, ...flawless());
  await task.labelled(10, [12, "fail", "pass"]);
  const driftedOn = async (query) => (await task.read("comparison", { a, ...query })).sides[0].driftedOn;
  expect([await driftedOn(), await driftedOn({ from: "2026-05-22" })]).toEqual(["2026-05-22", null]);
});
