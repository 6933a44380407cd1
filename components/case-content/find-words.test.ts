import fc from "fast-check";
import { expect, test } from "vitest";
import { findWords, markAt, startOf } from "./find-words";

test("a mark finds the very place where it was made, however often its words appear", () => {
  const texts = fc.string({ unit: fc.constantFrom("a", "a", "b", " ", "\n", "🙂"), minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(texts, fc.nat(30), fc.nat(6), (text, from, length) => {
      const mark = markAt(text, from, from + length);
      const first = text.slice(from, from + length).search(/\S/);
      expect(mark && startOf(text, mark)).toBe(first === -1 ? null : from + first);
    }),
    { seed: 16, numRuns: 500 },
  );
});

test("typed words are found in any case and across lines, and quoted as the text has them", () => {
  const text = "Pay $5 (net).\nPay\n$5 (NET). Pay $5 (net).";
  expect(findWords(text, " pay $5 (net) ", 9).map(({ mark }) => mark)).toEqual([
    { quote: "Pay $5 (net)", occurrence: 1 },
    { quote: "Pay\n$5 (NET)", occurrence: 1 },
    { quote: "Pay $5 (net)", occurrence: 2 },
  ]);
  expect([findWords(text, "pay", 2).length, findWords(text, " ", 9), findWords(text, ".*", 9)]).toEqual([2, [], []]);
});
