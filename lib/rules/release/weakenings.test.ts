import { expect, test } from "vitest";
import { weakeningsOf } from "./weakenings";

const suite = (fields, ...ids) => ({
  name: "release",
  evaluators: ["a", "b"],
  scenarios: ids.map((id) => ({ id, trials: 1 })),
  ...fields,
});

test.each([
  [{}, null],
  [{ floor: 0.9, floors: { a: 1, b: 1 } }, null],
  [{ floor: 0.9 }, "a floor"],
  [{ floors: { b: 0.9 } }, "a floor"],
  [{ budgets: { costUsd: 0 } }, "the cost budget"],
  [{ floor: 0.5, budgets: { latencyMs: 900 } }, "a floor and the latency budget"],
])("in a suite with %j, new scenarios could dilute %s", (fields, what) => {
  expect(weakeningsOf(suite(fields, "hard"), suite(fields, "hard", "easy", "easier"))).toEqual(
    what ? [`added 2 scenarios that could dilute ${what}`] : [],
  );
  expect(weakeningsOf(suite(fields, "hard"), suite(fields, "hard"))).toEqual([]);
});

test("new scenarios dilute nothing if the floor rises enough to allow no more failures than before", () => {
  const doubled = (floor) => weakeningsOf(suite({ floor: 0.8 }, "a", "b"), suite({ floor }, "a", "b", "c", "d"));
  expect([doubled(0.89), doubled(0.9)]).toEqual([["added 2 scenarios that could dilute a floor"], []]);
});
