import { expect, test } from "vitest";
import { altTest } from "./alt-test";

/** So many cases with the judge's answer and then each person's, as letters. A dash is no answer. */
const cells = (counts) =>
  Object.entries(counts).map(([[judge, ...people], count]) => ({
    judge,
    people: people.flatMap((answer, at) => (answer === "-" ? [] : [[String(at), answer]])),
    count,
  }));

test("with no variance, a judge passes if the mean lead is under epsilon", () => {
  expect(altTest({ cells: cells({ pppp: 30 }) })).toEqual({ winningRate: 1, advantage: 1, people: 3 });
  expect(altTest({ cells: cells({ pppp: 30 }), epsilon: 0 }).winningRate).toBe(0);
  expect(altTest({ cells: cells({ fppp: 30 }) })).toEqual({ winningRate: 0, advantage: 0, people: 3 });
});

test("it needs three people, and tests those with 30 cases that someone else answered too", () => {
  expect(altTest({ cells: cells({ ppp: 100 }) })).toBeNull();
  expect(altTest({ cells: cells({ pppp: 29 }) })).toBeNull();
  expect(altTest({ cells: cells({ pppp: 29, "ppp-": 1, "p--p": 50 }) }).people).toBe(2);
});

// The winning rates are those of SciPy's ttest_1samp and false_discovery_control(method="by").
test.each([
  [0.127, 0],
  [0.128, 1],
  [0.129, 1],
  [0.13, 2],
  [0.136, 2],
  [0.137, 3],
  [0.16, 3],
  [0.161, 4],
])("at epsilon %d the judge wins against %d of four people", (epsilon, wins) => {
  const mixed = cells({ ppppp: 60, fffff: 20, fpppp: 9, pfppp: 8, ppfpp: 4, "ffpf-": 3, pffpf: 2, "pp-ff": 5 });
  expect(altTest({ cells: mixed, epsilon }).winningRate).toBe(wins / 4);
});
