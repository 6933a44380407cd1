import { expect, test } from "vitest";
import {
  formatAge,
  formatBar,
  formatDay,
  formatMoney,
  formatPercent,
  formatRate,
  formatRelative,
  plural,
} from "./format";

test.each([
  [0, 0, "0%"],
  [0.004, 0, "<1%"],
  [0.0004, 1, "<0.1%"],
  [0.8676, 0, "87%"],
  [0.8676, 1, "86.8%"],
  [0.996, 0, ">99%"],
  [0.9996, 1, ">99.9%"],
  [1, 0, "100%"],
  [-0.001, 0, "0%"],
  [null, 0, "no data"],
  [NaN, 0, "no data"],
])("%s to %i digits reads %s", (fraction, digits, text) => {
  expect(formatPercent(fraction, digits)).toBe(text);
});

test("a rate carries its interval, and none without data", () => {
  expect(formatRate({ estimate: 0.8676, lower: 0.8396, upper: 0.8923 })).toBe("87% (84 to 89)");
  expect(formatRate({ estimate: null, lower: 0, upper: 1 })).toBe("no data");
});

test("times are UTC, and ages round down", () => {
  expect(formatDay("2026-03-05T23:30:00-05:00")).toBe("6 Mar 2026");
  expect([0, 1 / 24, 0.99, 30.9].map(formatAge)).toEqual(["under a minute", "1 hour", "23 hours", "30 days"]);
  expect(formatRelative("2026-03-03", "2026-03-05")).toBe("2 days ago");
  expect(formatRelative("2026-03-06", "2026-03-05")).toBe("in 1 day");
});

test("a fraction of a cent is not free", () => {
  expect([0, 0.00042, 1234.5].map(formatMoney)).toEqual(["$0.00", "$0.00042", "$1,234.50"]);
  expect([plural(1, "case"), plural(1490, "case")]).toEqual(["1 case", "1,490 cases"]);
});

test("rounding never hides which side of its bar a rate is on", () => {
  expect([0.8, 0.855, 0.07, 0.9995].map(formatBar)).toEqual(["80%", "85.5%", "7%", "99.95%"]);
  expect(formatRate({ estimate: 0.87, lower: 0.803, upper: 0.92 }, 0, 0.8)).toBe("87% (80.3 to 92)");
  expect([0.797, 0.79996, 0.8, 0.804].map((it) => formatPercent(it, 0, 0.8))).toEqual([
    "79.7%",
    "just under 80%",
    "80%",
    "80.4%",
  ]);
  expect([0.854, 0.855, 0.8551].map((it) => formatPercent(it, 0, 0.855))).toEqual(["85%", "85.5%", "86%"]);
  expect(formatRate({ estimate: 0.87, lower: 0.7997, upper: 0.92 }, 0, 0.8)).toBe("87% (just under 80 to 92)");
  expect([0.8003, 0.79999999, 0.1 + 0.7].map((it) => formatPercent(it, 0, 0.8))).toEqual([
    "just over 80%",
    "just under 80%",
    "80%",
  ]);
  expect([0.9995, 0.9998, 1].map((it) => formatPercent(it, 0, 0.9995))).toEqual(["99.95%", "just over 99.95%", "100%"]);
  expect(formatPercent(0.999, 0, 0.995)).toBe("99.9%");
});
