import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as stats from "@/lib/stats";

const read = (name) => JSON.parse(readFileSync(`../shared/statistics/${name}.json`, "utf8"));
const { meta, ...vectors } = { ...read("groups"), ...read("reference") };

function expectClose(actual, expected, path) {
  if (expected === null) return expect(actual, path).toBeNull();
  if (typeof expected === "number") {
    expect(actual, path).toBeTypeOf("number");
    return expect(Math.abs(actual - expected), path).toBeLessThanOrEqual(meta.tolerance);
  }
  expect(Object.keys(actual).sort(), path).toEqual(Object.keys(expected).sort());
  for (const key of Object.keys(expected)) expectClose(actual[key], expected[key], `${path}.${key}`);
}

describe.each(Object.keys(vectors))("%s", (name) => {
  test.each(vectors[name])("$name", ({ input, expected }) => expectClose(stats[name](input), expected, name));
});
