import { expect, test } from "vitest";
import { taskPages } from "./task-pages";

const [people, judge] = [{ technique: "human" }, { technique: "llm_judge" }];
const tabs = (facts, has = {}) =>
  taskPages({
    caseCount: 0,
    evaluators: [people],
    status: "active",
    position: "hitl",
    version: 1,
    latestVersion: 1,
    ...facts,
    has,
  })
    .filter(({ needs }) => !needs)
    .map(({ label }) => label)
    .join(", ");

test("a task's tabs grow with its use", () => {
  expect(tabs({})).toBe("Overview, Evaluators, Settings");
  expect(tabs({ status: "pending" })).toBe("Overview, Evaluators, Governance, Settings");
  expect(tabs({ caseCount: 5 })).toBe("Overview, Cases, Evaluators, Settings");
  const judged = { caseCount: 5, evaluators: [people, judge] };
  expect(tabs(judged)).toBe("Cases, Calibration, Drift, Evaluators, Settings");
  expect(tabs(judged, { labels: true, samples: true, disputes: true, suites: true })).toBe(
    "Workers, Cases, Failure modes, Releases, Calibration, Compare, Drift, Evaluators, Samples, Agreement, Disputes, Governance, Settings",
  );
});
