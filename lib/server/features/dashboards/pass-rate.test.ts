import { expect, test } from "vitest";
import { judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { flawless, judgedTask } from "@/test/judged";

const app = testConsole();
const near = (estimate, lower, upper) => ({
  estimate: expect.closeTo(estimate, 4),
  lower: expect.closeTo(lower, 4),
  upper: expect.closeTo(upper, 4),
});

/** TPR 0.8 and TNR 0.9, on 50 failures and 100 passes. */
const CALIBRATION = [
  [40, "fail", "fail"],
  [10, "fail", "pass"],
  [90, "pass", "pass"],
  [10, "pass", "fail"],
];

test("one new case does not move the pass rate under a judge that abstains on most failures", async () => {
  const task = await judgedTask(app);
  const runs = [
    [70, "fail", "insufficient-evidence"],
    [29, "fail", "fail"],
    [1, "fail", "pass"],
    [900, "pass", "pass"],
  ];
  await task.labelled(10, ...runs);
  const [judge] = (await task.read("calibration")).evaluators;
  expect(judge).toMatchObject({ status: "below", explanation: expect.stringMatching(/abstains or errs on failures/) });
  expect([judge.undecidedRate.estimate, judge.undecidedIn.goldFail.estimate]).toEqual([
    expect.closeTo(0.07),
    expect.closeTo(0.7),
  ]);
  const ninety = { estimate: expect.closeTo(0.9, 3) };
  await task.send(1, [1, null, "pass"]);
  expect(await task.read("pass-rate")).toMatchObject({ corrected: ninety, through: "2026-05-22", uncovered: 1 });
  await task.send(1, ...runs);
  expect((await task.read("pass-rate")).projection).toMatchObject({ cases: 1001, rate: ninety });
});

test("a projection follows a change in the mix of classes", async () => {
  const task = await judgedTask(app);
  const long = [
    [20, "fail", "fail", { class: "long" }],
    [20, "fail", "pass", { class: "long" }],
    [60, "pass", "pass", { class: "long" }],
  ];
  await task.labelled(10, ...long, ...flawless({ class: "short" }));
  await task.send(1, ...long, ...long, ...long, [100, null, "pass", { class: "short" }]);
  expect((await task.read("pass-rate")).projection.rate.estimate).toBeCloseTo((300 * 0.6 + 100) / 400);
});

test("copies of the same cases do not narrow the pass rate", async () => {
  const widthWith = async (copies) => {
    const task = await judgedTask(app);
    await task.labelled(
      1,
      ...Array.from({ length: 40 }, (_, at) => [copies, at < 8 ? "fail" : "pass", "pass", { group: `g${at}` }]),
    );
    const { lower, upper } = (await task.read("pass-rate")).corrected;
    return upper - lower;
  };
  expect(await widthWith(10)).toBeCloseTo(await widthWith(1), 6);
});

test("a window's own labels give the stratified estimate, and a later window is corrected by the error rates", async () => {
  const task = await judgedTask(app);
  await task.labelled(10, ...CALIBRATION);
  const own = {
    raw: expect.closeTo(2 / 3),
    decided: 150,
    method: "stratified",
    corrected: near(2 / 3, 0.5862, 0.74435),
  };
  expect(await task.read("pass-rate")).toMatchObject(own);

  await task.send(1, [760, null, "pass"], [210, null, "fail"], [30, null, "insufficient-evidence"]);
  // The fail rate is (0.24 + 0.9 - 1) / (0.8 + 0.9 - 1) = 0.2.
  expect(await task.read("pass-rate", { from: "2026-05-31" })).toMatchObject({
    raw: 760 / 970,
    decided: 970,
    method: "rogan-gladen",
    corrected: near(0.8, 0.71825, 0.8925),
  });
  expect(await task.read("pass-rate", { to: "2026-05-22" })).toMatchObject(own);
});

test("a correction by stale error rates says so", async () => {
  const task = await judgedTask(app);
  await task.labelled(40, ...CALIBRATION);
  await task.send(1, [1, null, "pass"]);
  expect((await task.read("pass-rate")).projection.explanation).toMatch(/^Its calibration is stale/);
});

test("labels that were drawn mostly from its failures are weighted back", async () => {
  const task = await judgedTask(app);
  await task.send(1, [900, "pass", "pass"], [100, "fail", "fail"]);
  await task.label({ size: 100, by: [judgeKey()], failShare: 0.5 });
  expect(await task.read("pass-rate")).toMatchObject({ method: "stratified", corrected: near(0.9, 0.83334, 0.91991) });
});

test("weeks that were sampled at different rates count by their traffic", async () => {
  const task = await judgedTask(app);
  await task.labelled(8, [100, "fail", "pass", { class: "long" }]);
  await task.send(1, [900, "pass", "pass", { class: "short" }]);
  await task.label({ size: 100 });
  expect(await task.read("pass-rate")).toMatchObject({ raw: 1, corrected: { estimate: expect.closeTo(0.9) } });
  expect(await task.read("pass-rate", { class: "long" })).toMatchObject({ corrected: { estimate: 0 } });
});

test("a sample that has only just been started does not displace the error rates", async () => {
  const task = await judgedTask(app);
  await task.labelled(10, ...CALIBRATION);
  await task.send(1, [760, "pass", "pass"], [240, "fail", "fail"]);
  await task.label({ size: 100, labels: 1 });
  const { method, corrected } = await task.read("pass-rate");
  expect(method).toBe("rogan-gladen");
  expect(corrected.upper - corrected.lower).toBeLessThan(0.25);
});

test.each([
  ["no labels", [], /no counted labels/],
  ["no gold fails", [[40, "pass", "pass"]], /None of the labelled cases .* is a failure/],
  [
    "no skill",
    [
      [20, "fail", "pass"],
      [20, "pass", "pass"],
    ],
    /no better than chance/,
  ],
])("with %s there is no corrected rate, and it says why", async (_, runs, why) => {
  const task = await judgedTask(app);
  if (runs.length) await task.labelled(10, ...runs);
  await task.send(1, [3, null, "pass"], [1, null, "fail"]);
  expect(await task.read("pass-rate", { from: "2026-05-30" })).toMatchObject({
    raw: 0.75,
    corrected: null,
    method: null,
    explanation: expect.stringMatching(why),
  });
});

test("an empty range, or one of abstentions alone, has no rate at all", async () => {
  const task = await judgedTask(app);
  const none = (explanation) => ({ raw: null, corrected: null, decided: 0, explanation });
  expect(await task.read("pass-rate")).toMatchObject(none("It judged no case in this range."));
  await task.send(1, [2, null, "insufficient-evidence"]);
  expect(await task.read("pass-rate")).toMatchObject(none("It decided none of these cases."));
});

test("error rates from one side of a drift are never applied to the other", async () => {
  const task = await judgedTask(app);
  await task.labelled(20, ...flawless());
  await task.labelled(10, [8, "fail", "pass"]);
  await task.labelled(5, [20, "fail", "pass"], [20, "fail", "fail"], [40, "pass", "pass"]);
  await task.send(1, [90, null, "pass"], [10, null, "fail"]);
  const otherCases = { class: "unsampled" };
  for (const daysAgo of [15, 3]) await task.send(daysAgo, [1, null, "pass", otherCases]);
  expect(await task.read("pass-rate", otherCases)).toMatchObject({ corrected: null, driftedOn: "2026-05-22" });
  // It has caught half of the failures since, so a tenth flagged means a fifth bad.
  const since = await task.read("pass-rate", { from: "2026-05-31" });
  expect(since).toMatchObject({ raw: 0.9, corrected: { estimate: expect.closeTo(0.8) } });
});
