import { expect, test } from "vitest";
import { failingChecks, overviewRows, troubledJudges } from "./overview-rows";

const judge = (version, tpr, more = {}) => ({
  ...{ key: `tone:llm_judge:${version}`, version, status: "meets", authority: "advisory", classesBelow: [] },
  ...{ tpr: { estimate: tpr }, alarmStands: false, suspended: false, muted: false, ...more },
});
const task = (name, graders, more = {}) => ({
  ...{ task: name, graders, simulated: false, owner: null, alerts: { critical: 0, warning: 0 }, checks: [], ...more },
});
const tasks = [
  task("demo", [judge("d", 0.1, { status: "below", authority: "blocking", suspended: true })], { simulated: true }),
  task("task_10", [judge("a", 0.5, { classesBelow: ["long"] }), judge("b", null, { status: "uncalibrated" })]),
  task("task_9", [judge("c", 0.9), judge("m", 0.2, { status: "below", muted: true })], { owner: "Support team" }),
  task("bare", []),
];
const names = (rows) => rows.map(({ task, judge }) => judge?.version ?? task.task).join(" ");

test.each([
  [{}, "task_10 a b task_9 c m bare demo d"],
  [{ sort: "constructor" }, "task_10 a b task_9 c m bare demo d"],
  [{ sort: "name" }, "bare demo d task_9 c m task_10 a b"],
  [{ sort: "tpr" }, "d m a c b bare"],
  [{ sort: "tpr", descending: true }, "c a m d b bare"],
  [{ onlyNeedy: true }, "task_10 a demo d"],
  [{ words: " SUPPORT " }, "task_9 c m"],
  [{ words: "task_10 tone:llm_judge:b" }, "task_10 b"],
  [{ words: "bare" }, "bare"],
  [{ words: "(" }, ""],
])("the rows of %j", (view, expected) => expect(names(overviewRows(tasks, view))).toBe(expected));

test("an owner is called to each judge in trouble that is not muted, and a governor to those with authority", () => {
  expect(names(troubledJudges(tasks, { onlyBlocking: false }))).toBe("a d");
  expect(names(troubledJudges(tasks, { onlyBlocking: true }))).toBe("d");
});

test("no one is called to an advisory judge once another has authority over its property", () => {
  const drifted = { status: "below", alarmStands: true };
  const graders = [
    judge("replaced", 0.4, { ...drifted, property: "tone" }),
    judge("successor", 0.9, { property: "tone", authority: "blocking" }),
    judge("alone", 0.4, { ...drifted, property: "facts" }),
  ];
  expect(names(troubledJudges([task("handed", graders)], { onlyBlocking: false }))).toBe("alone");
});

test("an exact check waits for someone only if it blocks and has failed a case", () => {
  const check = (key, authority, fail) => ({ key, authority, counts: { fail } });
  const checks = [check("failing", "blocking", 1), check("green", "blocking", 0), check("adviser", "advisory", 5)];
  expect(failingChecks([task("checked", [], { checks })]).map((it) => it.check.key)).toEqual(["failing"]);
});
