import { expect, test } from "vitest";
import { progressOf } from "./task-progress";

const judge = (version, status, more = {}) => ({
  key: `tone:llm_judge:${version}`,
  property: "tone",
  status,
  authority: "advisory",
  suspended: false,
  classesBelow: [],
  canDraw: true,
  tpr: { estimate: 0.95 },
  tnr: { estimate: 0.95 },
  ...more,
});
const blocking = (status, more = {}) => judge("old", status, { authority: "blocking", ...more });
const suspended = (status) => blocking(status, { suspended: true });
const progress = (facts) =>
  progressOf({
    ...{ task: "t", status: "active", position: "hitl", caseCount: 100, queued: 0, disputed: 0 },
    ...{ graders: [], hasGold: true, openMotion: null, replaced: [], policy: { minTpr: 0.9, minTnr: 0.7 }, ...facts },
  });

test.each([
  [{ caseCount: 0, hasGold: false }, "Bring in the first cases", "/import?task=t"],
  [{ status: "pending", caseCount: 0 }, "Put its declaration to a vote", "/tasks/t/governance"],
  [{ status: "pending", openMotion: { id: 4, isForOthers: false } }, "Vote on motion 4", "/motions/4"],
  [{ hasGold: false }, "Sample cases for people to label", "/tasks/t/samples?draw=1"],
  [{ hasGold: false, queued: 1 }, "Label 1 queued case", "/review/label?task=t"],
  [{}, "Give it a judge", "/tasks/t/evaluators"],
  [{ graders: [judge("a", "inconclusive")], disputed: 2 }, "Rule on 2 disputes", "/tasks/t/agreement"],
  [{ graders: [judge("a", "below"), judge("b", "stale")] }, "Sample more cases to label", "/tasks/t/samples?draw=1"],
  [{ graders: [judge("a", "inconclusive", { canDraw: false })] }, "Bring in more cases to label", "/import?task=t"],
  [{ graders: [judge("a", "below")] }, "See what Tone judge a gets wrong", "/tasks/t/judges/tone%3Allm_judge%3Aa"],
  [{ graders: [judge("a", "meets", { classesBelow: ["long"] })] }, "See what Tone judge a gets wrong"],
  [{ graders: [judge("a", "below"), judge("b", "meets")] }, "Propose a handoff to Tone judge b", "/tasks/t/governance"],
  [
    { graders: [judge("a", "meets"), judge("b", "meets")], replaced: ["tone:llm_judge:a"] },
    "Propose a handoff to Tone judge b",
  ],
  [
    { graders: [judge("a", "meets"), judge("b", "meets", { tpr: { estimate: 0.99 }, tnr: { estimate: 0.85 } })] },
    "Propose a handoff to Tone judge b",
  ],
  [{ graders: [blocking("meets"), judge("b", "meets")] }, "See what more autonomy takes"],
  [{ graders: [blocking("inconclusive")] }, "Sample more cases to label"],
  [{ graders: [suspended("stale"), judge("b", "meets")] }, "Sample more cases to label"],
  [{ graders: [suspended("below"), judge("b", "meets")] }, "Propose a handoff to Tone judge b"],
  [{ graders: [suspended("below"), judge("b", "meets", { property: "facts" })] }, "See what Tone judge old gets wrong"],
  [{ graders: [suspended("meets")] }, "Propose to trust Tone judge old again"],
  [{ graders: [blocking("meets")], position: "autonomous" }, "Watch for drift"],
  [{ graders: [blocking("meets")], position: "autonomous", queued: 9 }, "Label 9 queued cases"],
])("the next step of %j is “%s”", (facts, text, href = expect.any(String)) => {
  expect(progress(facts).next).toMatchObject({ text, href });
});

test("a milestone is shown only while it holds", () => {
  expect(progress({ caseCount: 0, hasGold: false }).reached).toEqual([]);
  const free = { position: "hotl", graders: [blocking("meets")] };
  expect(progress(free).reached).toEqual(["cases", "labels", "judge", "handoff", "autonomy"]);
  expect(progress({ ...free, graders: [suspended("below")] }).reached).toEqual(["cases", "labels", "autonomy"]);
});
