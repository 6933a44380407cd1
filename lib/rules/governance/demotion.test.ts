import { expect, test } from "vitest";
import { demotionAlarm } from "./demotion";

const VERDICTS = { p: {}, f: { failed: true }, u: { failed: true, unconfirmed: true } };
const steps = (letters) =>
  [...letters].map((it) => ({ failed: false, unconfirmed: false, weight: 1, ...VERDICTS[it] }));

test.each([
  ["fffffff", 0.1, null],
  ["ppffffffffp", 0.1, { from: 2, to: 10 }],
  ["fffffffu", 0.1, null],
  ["u".repeat(14), 0.1, null],
  ["u".repeat(15), 0.1, { from: 0, to: 15 }],
  ["ppuf", 0, { from: 3, to: 4 }],
  ["ppu", 0, null],
  ["f".repeat(18), 0.6, { from: 0, to: 18 }],
  ["f".repeat(99), 1, null],
  ["", 0.1, null],
])("the labels %j under a limit of %d", (letters, limit, alarm) => {
  expect(demotionAlarm(steps(letters), limit)).toEqual(alarm);
});

test("after 26,000 labels it takes fourteen fails in a row and not eight, and they alone show it to an auditor", () => {
  const labels = steps("p".repeat(26_000) + "f".repeat(20));
  expect(demotionAlarm(labels, 0.1)).toEqual({ from: 26_000, to: 26_014 });
  expect(demotionAlarm(labels.slice(26_000, 26_014), 0.1)).not.toBeNull();
});
