import fc from "fast-check";
import { expect, test } from "vitest";
import { cohenKappa } from "@/lib/stats";
import { agreementOfPairs, summariseAgreement } from "./agreement";

const ANSWERS = ["pass", "fail", "cannot-judge"];
const pattern = (answers, cases = 1) => ({
  class: null,
  labels: answers.flatMap((answer, rater) => (answer ? [[`r${rater}`, answer]] : [])),
  verdicts: null,
  cases,
});

test("each pair's figures, and the share of pairs alike, are those of counting every pair of labels", () => {
  const row = fc.tuple(fc.array(fc.constantFrom(null, ...ANSWERS), { maxLength: 6 }), fc.integer({ min: 1, max: 5 }));
  const property = fc.property(fc.array(row), (rows) => {
    const patterns = rows.map(([answers, cases]) => pattern(answers, cases));
    const tables = {};
    let [all, alike] = [0, 0];
    for (const { labels, cases } of patterns) {
      for (const [at, [a, first]] of labels.entries()) {
        for (const [b, second] of labels.slice(at + 1)) {
          const table = (tables[`${a} ${b}`] ??= { cases: 0, matrix: ANSWERS.map(() => [0, 0, 0]) });
          table.matrix[ANSWERS.indexOf(first)][ANSWERS.indexOf(second)] += cases;
          table.cases += cases;
          all += cases;
          if (first === second) alike += cases;
        }
      }
    }
    const { pairs } = agreementOfPairs(patterns, 100);
    expect(pairs.map(({ a, b, cases, kappa }) => [`${a} ${b}`, cases, kappa]).sort()).toEqual(
      Object.entries(tables)
        .map(([names, table]) => [names, table.cases, cohenKappa(table).kappa])
        .sort(),
    );
    expect(summariseAgreement(patterns, []).agreement).toBe(all ? alike / all : null);
  });
  fc.assert(property, { seed: 18 });
});

test("of 300 raters, the pairs who share the most cases are listed and the rest are counted", () => {
  const crowd = pattern(Array(300).fill("pass"));
  const lastTwo = pattern([...Array(298).fill(null), "pass", "fail"], 3);
  const { pairs, otherPairs } = agreementOfPairs([crowd, lastTwo], 10);
  expect([pairs.length, otherPairs]).toEqual([10, (300 * 299) / 2 - 10]);
  expect(pairs[0]).toMatchObject({ a: "r298", b: "r299", cases: 4, agreement: 0.25 });
});
