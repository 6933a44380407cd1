import { expect, test } from "vitest";
import { advisoryEvaluator, starterDeclaration } from "../declarations";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import { applyEntry } from "../task-state";
import { gateLoad } from "./gate-load";

const judge = (version) => ({
  key: `quality:llm_judge:${version}`,
  traffic: { pass: 70, fail: 20, abstained: 6, error: 4, costUsd: null },
});

function stateAt(position, changes = {}) {
  const judges = ["a", "b"].map((version) => ({
    ...advisoryEvaluator({ property: "quality", technique: "llm_judge", version }),
    authority: "blocking",
  }));
  const at = "2026-01-01T00:00:00.000Z";
  const declaration = starterDeclaration("replies", "quality", judges);
  const event = {
    type: "task.declared",
    declaration,
    policy: DEFAULT_POLICY,
    positions: [{ scope: null, position, since: at }],
  };
  return { ...applyEntry(null, { event, at }), suspended: [], ...changes };
}

test.each([
  ["hotl holds only what the judge leaves undecided", stateAt("hotl"), ["a"], [0.7, 0.1, 0.2]],
  ["hitl holds whatever is not blocked", stateAt("hitl"), ["a"], [0, 0.8, 0.2]],
  ["a suspended judge blocks nothing", stateAt("hotl", { suspended: [judge("a").key] }), ["a"], [0, 1, 0]],
  ["either of two judges blocks", stateAt("hotl"), ["a", "b"], [0.49, 0.15, 0.36]],
  ["the approved worker is assumed", stateAt("hotl", { workers: [{ scope: null, worker: "w" }] }), [], [1, 0, 0]],
])("%s", (_, state, judges, expected) => {
  const { allow, hold, block } = gateLoad(state, null, judges.map(judge));
  expect([allow, hold, block]).toEqual(expected.map((share) => expect.closeTo(share)));
});
