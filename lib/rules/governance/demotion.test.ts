import { expect, test } from "vitest";
import { seededRandom } from "@/lib/common/random";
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

test("at 50 labels a week, a worker that fails 5% keeps its position, and one that fails 20% loses it", () => {
  const random = seededRandom("demotion");
  const year = (rate) => steps(Array.from({ length: 52 * 50 }, () => (random() < rate ? "f" : "p")));
  const demoted = (rate) => Array.from({ length: 200 }, () => demotionAlarm(year(rate), 0.1)).filter(Boolean).length;
  expect(demoted(0.05)).toBeLessThanOrEqual(2);
  expect(demoted(0.2)).toBe(200);
});
