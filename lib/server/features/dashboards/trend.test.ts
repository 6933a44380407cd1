import { expect, test } from "vitest";
import { describeChange } from "@/lib/rules/dashboards/describe-change";
import { judge, judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { flawless, judgedTask } from "@/test/judged";

const app = testConsole();
const NO_DATA = { estimate: null, lower: 0, upper: 1 };
const on = (points, day) => points.find(({ from, to }) => from <= day && day <= to);

test("a fall shows in the rates, the drift score, the marks and the sentence", async () => {
  const task = await judgedTask(app);
  await task.labelled(20, ...flawless({ worker: "w1" }));
  await task.labelled(12, [7, "fail", "pass", { worker: "w1" }]);
  await task.labelled(10, [1, "fail", "pass", { worker: "w2" }]);
  await task.labelled(5, [20, "fail", "pass"], [20, "fail", "fail"], [40, "pass", "pass"]);
  const { gold, marks } = await task.read("trend");

  // Each miss adds ln(0.35 / 0.2), so the eighth in a row reaches 4.
  const scores = ["2026-05-20", "2026-05-21", "2026-05-22"].map((day) => on(gold.cusum, day).tpr);
  expect(scores).toEqual([expect.closeTo(7 * Math.log(1.75)), null, expect.closeTo(8 * Math.log(1.75))]);
  expect(gold).toMatchObject({ status: "below", alarm: { day: "2026-05-22", rate: "tpr", stands: true } });
  expect(on(gold.rates, "2026-05-12").tpr).toEqual({ estimate: 1, lower: expect.closeTo(0.025 ** (1 / 40)), upper: 1 });
  expect(on(gold.rates, "2026-05-27")).toMatchObject({ goldFails: 40, goldPasses: 40, tpr: { estimate: 0.5 } });
  expect(on(gold.rates, "2026-06-01").tpr).toEqual(NO_DATA);
  expect(marks.map(({ day, kind }) => `${day} ${kind}`)).toEqual(["2026-05-22 worker", "2026-05-22 alarm"]);
  expect(describeChange(gold)).toBe(
    "It has drifted, from about 20 May 2026. Since the alarm on 22 May 2026 it catches 50% (34 to 66) of failures, " +
      "against 100% (91 to 100) before the fall.",
  );
  expect((await task.read("trend", { worker: "w2" })).gold.rates[0]).toMatchObject({ goldFails: 1, goldPasses: 0 });
});

test("traffic has a point for every day up to today, with its cost, and abstentions by class", async () => {
  const task = await judgedTask(app);
  const said = (verdict, costUsd, latencyMs) => [{ evaluator: judgeKey(), verdict, costUsd, latencyMs }];
  await task.send(3, [3, null, said("pass", 0.01, 100), { class: "long" }], [1, null, said("fail", 0.05, 500)]);
  await task.send(
    1,
    [1, null, "pass", { class: "long" }],
    [3, null, "insufficient-evidence", { class: "long", scope: "eu" }],
  );
  const { traffic, classes, gold } = await task.read("trend");

  expect(traffic).toMatchObject([
    { from: "2026-05-29", pass: 3, fail: 1, costPerVerdictUsd: expect.closeTo(0.02, 6), meanLatencyMs: 200 },
    { from: "2026-05-30", pass: 0, costPerVerdictUsd: null },
    { from: "2026-05-31", pass: 1, abstained: 3, meanLatencyMs: null },
    { from: "2026-06-01", pass: 0 },
  ]);
  expect(classes).toMatchObject([
    { class: "long", undecidedRate: { estimate: 3 / 7 }, undecided: [0, null, 0.75, null] },
  ]);
  expect(describeChange(gold)).toMatch(/^None of these cases has a counted label/);
  expect((await task.read("trend", { scope: "eu", to: "2026-05-31" })).traffic).toMatchObject([
    { pass: 0, abstained: 3 },
  ]);
  expect(await task.read("trend", { from: "2027-01-01" })).toMatchObject({
    traffic: [],
    gold: { rates: [], cusum: [] },
  });
});

test.each([
  [
    "no clear change",
    flawless(),
    /^Its two rates show no clear change\. Since 18 May 2026 it catches 100% \(91 to 100\)/,
  ],
  [
    "a fall short of an alarm",
    [[5, "fail", "pass"]],
    /^It has got worse\. .* 0% \(0 to 52\) of failures, against 100%/,
  ],
  ["no gold fails", [[9, "pass", "pass"]], /Since 18 May 2026 it passes 100% \(66 to 100\) of good work\.$/],
  ["no recent label", [], /^No case here since 18 May 2026 has a label.* it caught 100%/],
])("the sentence tells of %s", async (_, recent, sentence) => {
  const task = await judgedTask(app);
  await task.labelled(20, ...flawless());
  if (recent.length) await task.labelled(2, ...recent);
  expect(describeChange((await task.read("trend")).gold)).toMatch(sentence);
});

test("years of history are drawn in at most 120 spans that leave no case out", async () => {
  const task = await judgedTask(app);
  for (const daysAgo of [900, 451, 0]) await task.send(daysAgo, [1, null, "pass"]);
  const { traffic } = await task.read("trend");
  expect(traffic.length).toBeLessThanOrEqual(120);
  expect(traffic.filter(({ pass }) => pass)).toEqual([traffic[0], on(traffic, "2025-03-07"), traffic.at(-1)]);
});

test("the overview puts the task in most trouble first, and shows only those within reach", async () => {
  const [good, drifted, stale] = [await judgedTask(app), await judgedTask(app), await judgedTask(app)];
  await good.labelled(2, ...flawless());
  await good.owner.patch(`${good.path}/policy`, { owner: "The support team", reviewCadenceDays: 7 });
  await stale.labelled(40, ...flawless());
  await drifted.labelled(20, ...flawless());
  await drifted.labelled(10, [9, "fail", "pass"]);
  await drifted.send(1, [11, null, "error"]);
  await drifted.owner.post(`${drifted.path}/monitor`);

  const auditor = await app.person("auditor", { tasks: [good, drifted, stale].map(({ name }) => name) });
  expect((await auditor.get("/overview")).tasks).toMatchObject([
    {
      task: drifted.name,
      alerts: { critical: 1 },
      graders: [{ alarmStands: true, undecidedRate: { estimate: 0.11 } }],
    },
    {
      task: stale.name,
      checkedAt: null,
      graders: [{ status: "stale", calibrationAgeDays: 40, undecidedRate: NO_DATA }],
    },
    {
      task: good.name,
      owner: "The support team",
      reviewDueAt: "2026-06-08T12:00:00.000Z",
      graders: [{ status: "meets" }],
    },
  ]);
});

test("a new version and a decision are marked on the time axis, though no case has come since", async () => {
  const task = await judgedTask(app);
  await task.labelled(1, ...flawless());
  app.advance(2);
  await task.owner.post(`${task.path}/evaluators`, judge("b"));
  app.advance(1);
  const proposal = { kind: "succession", candidate: judgeKey(), reason: "It meets its bars" };
  const { id, evidenceSha256 } = await task.owner.post(`${task.path}/motions`, proposal);
  const governor = await app.person("governor");
  await governor.post(`/motions/${id}/votes`, { decision: "approve", evidenceSha256, reason: "It does" });
  expect((await task.read("trend")).marks).toMatchObject([
    { day: "2026-06-03", kind: "evaluator", text: "Quality judge b was declared" },
    { day: "2026-06-04", kind: "decision", href: `/motions/${id}` },
  ]);
});
