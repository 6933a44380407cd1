import { expect, test } from "vitest";
import { describeEvent } from "../ledger/sentences";

test.each([
  [[null], "Approved the worker w2"],
  [["eu"], "Approved the worker w2 in eu"],
  [["eu", "us"], "Approved the worker w2 in eu and us"],
  [["a", "b", "c", "d"], "Approved the worker w2 in 4 scopes"],
])("a worker swap for %j says where it holds", (scopes, sentence) => {
  expect(describeEvent({ type: "worker.approved", motion: 1, worker: "w2", scopes })).toBe(sentence);
});
