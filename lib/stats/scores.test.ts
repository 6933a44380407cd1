import { expect, test } from "vitest";
import { areaUnderCurve, meanDifference, rankCorrelation } from "./scores";

let groups = 0;
const cases = (values, weight = 1) => values.map((value) => ({ value, weight, group: `g${++groups}` }));
const pairs = (a, b) => a.map((value, at) => ({ a: value, b: b[at], weight: 1 }));

test("the AUC is the share of pairs that are in order, with a tie as half", () => {
  // Of the 9 pairs, 7 are in order and one is tied.
  expect(areaUnderCurve(cases([2, 4, 5]), cases([1, 2, 3])).estimate).toBeCloseTo(7.5 / 9);
  expect(areaUnderCurve(cases([1]), []).estimate).toBeNull();
});

test("a weight counts as that many cases", () => {
  const low = cases([1, 3, 5]);
  const weighted = areaUnderCurve([...cases([2], 3), ...cases([6])], low);
  expect(weighted.estimate).toBeCloseTo(areaUnderCurve(cases([2, 2, 2, 6]), low).estimate);
});

test("perfect order on a few cases proves little, and copies in one group add nothing", () => {
  expect(areaUnderCurve(cases([4, 5, 6]), cases([1, 2, 3]))).toMatchObject({ estimate: 1, upper: 1 });
  expect(areaUnderCurve(cases([4, 5, 6]), cases([1, 2, 3])).lower).toBeLessThan(0.5);
  const [high, low] = [cases([2, 4, 5, 7]), cases([1, 3, 4, 6])];
  expect(areaUnderCurve([...high, ...high], [...low, ...low]).lower).toBeCloseTo(areaUnderCurve(high, low).lower);
});

test.each([
  [1, 15, 60],
  [3, 10, 100],
  [9, 30, 30],
  [19, 20, 200],
])("the interval covers the truth at odds %d with %d and %d cases", (odds, highs, lows) => {
  let state = 7;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const draw = (count, mean) => cases(Array.from({ length: count }, () => -mean * Math.log(random())));
  // One exponential exceeds another with odds equal to the ratio of their means.
  const truth = odds / (odds + 1);
  const runs = Array.from({ length: 400 }, () => areaUnderCurve(draw(highs, odds), draw(lows, 1)));
  expect(runs.filter(({ lower, upper }) => lower <= truth && truth <= upper).length / 400).toBeGreaterThan(0.93);
});

test("the rank correlation reads order alone, and gives ties their middle rank", () => {
  expect(rankCorrelation(pairs([1, 2, 3], [1, 100, 1_000]))).toBeCloseTo(1);
  // The ranks are 1, 2, 3, 4, 5 and 1, 2, 3.5, 5, 3.5.
  expect(rankCorrelation(pairs([1, 2, 3, 4, 5], [5, 6, 7, 8, 7]))).toBeCloseTo(8 / Math.sqrt(10 * 9.5));
  expect(rankCorrelation(pairs([1, 2], [3, 3]))).toBeNull();
  expect(meanDifference([...pairs([5], [3]), { a: 1, b: 2, weight: 3 }])).toBeCloseTo(-0.25);
});
