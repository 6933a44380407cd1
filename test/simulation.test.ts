import { expect, test } from "vitest";
import { dailyDesigns, labelsToApproval, promotion, succession } from "@/bench/simulation/approvals";
import { asOf, simulateHistory } from "@/bench/simulation/history";
import { misses, ROWS } from "@/bench/simulation/rows";
import { seededRandom } from "@/lib/common/random";
import { designOf } from "@/lib/rules/calibration/design";
import { goldTally } from "@/lib/rules/governance/gold-tallies";

const rowOf = (figure, name) => ROWS.find((it) => it.figure === figure && it.name === name);

test.each([
  ["Coverage", "Stratified, copies, 2% failures", 100, 0.94, 1],
  ["Wrong trust", "Random, grouped", 20, 0, 0.05],
  ["False alarm", "Random", 10, 0, 0],
  ["False demotion", "Random, grouped", 10, 0, 0],
  ["Alarm delay", "Random", 5, 15, 90],
  ["Demotion delay", "Random", 9, 30, 200],
  ["Labels to trust", "Random", 5, 150, 800],
  ["Perfect judge's TPR", "10% reader error, one read", 20, 0.45, 0.55],
  ["Perfect judge's TPR", "10% reader error, fails confirmed", 20, 0.79, 0.89],
])("%s: %s, over %d runs, is between %d and %d", (figure, name, runs, least, most) => {
  const { value } = rowOf(figure, name).measure(runs);
  expect(value).toBeGreaterThanOrEqual(least);
  expect(value).toBeLessThanOrEqual(most);
});

test("a figure on the wrong side of its target is a miss", () => {
  const missed = (figure, value) => misses(rowOf(figure, "Random"), { value });
  expect([missed("Coverage", 0.939), missed("Wrong trust", 0.051)]).toEqual([true, true]);
  expect([missed("Coverage", 0.94), missed("Wrong trust", 0.05), missed("Alarm delay", 9)]).not.toContain(true);
});

const SETTING = {
  design: "paired",
  failureRate: 0.3,
  judge: { tpr: 0.99, tnr: 0.99 },
  incumbent: { tpr: 0.85, tnr: 0.85 },
  groups: { size: 4, correlation: 0.5 },
  pace: { samples: 6, periodDays: 7, labels: 140, cases: 420 },
};

test("the quick daily designs count what the console would have counted that day", () => {
  const setting = { ...SETTING, reviewers: { skips: 0.2, leaveDisputes: true } };
  const history = simulateHistory(setting, seededRandom("designs"));
  const tallied = (design) => goldTally(design, design.cases, "pass", true);
  const days = [...dailyDesigns(history, setting)];
  expect(days).toHaveLength(42);
  for (const { time, design } of days) expect(tallied(design)).toEqual(tallied(designOf(asOf(history, time))));
});

test.each([
  [succession, SETTING],
  [promotion, { ...SETTING, design: "random", failureRate: 0.02 }],
])("screening the days changes no approval: %#", (motionOf, setting) => {
  const [history, motion] = [simulateHistory(setting, seededRandom("screen")), motionOf(setting)];
  const labels = labelsToApproval(history, setting, motion);
  expect(labels).toBeGreaterThan(0);
  expect(labelsToApproval(history, setting, { ...motion, hasEvidence: () => true })).toBe(labels);
});
