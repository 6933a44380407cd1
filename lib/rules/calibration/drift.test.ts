import { expect, test } from "vitest";
import { firstAlarm } from "@/test/drift-histories";

const SEEDS = [...Array(20).keys()];

test("a judge whose TPR falls from .95 to .55 alarms, after the fall and within two months", () => {
  for (const seed of SEEDS) {
    const { rate, days } = firstAlarm(seed, 0.95, 0.55);
    expect(rate).toBe("tpr");
    expect(days).toBeGreaterThan(0);
    expect(days).toBeLessThan(60);
  }
});

test("a steady .95 judge goes a year with no alarm", () => {
  expect(SEEDS.flatMap((seed) => firstAlarm(seed, 0.95, 0.95) ?? [])).toEqual([]);
});
