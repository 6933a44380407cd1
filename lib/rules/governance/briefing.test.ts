import { expect, test } from "vitest";
import { judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { governedTask } from "@/test/governance";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { blindSpotsOf, consequencesOf, stateAfter } from "./briefing";
import { fateOfHeldCases } from "./held-cases";
import { whatGetsThrough } from "./what-gets-through";

const app = testConsole();

test("what a governor is told beforehand is what approval then does", async () => {
  const task = await governedTask(app, { judges: ["a", "b"] });
  const { owner, path } = task;
  await owner.patch(`${path}/policy`, { minPassRate: 0.5, margin: 0.2 });
  await task.label({ passes: 120, fails: 60 });

  async function approve(proposal) {
    const { evidence } = await owner.get(`/motions/${(await task.pass(proposal)).id}`);
    expect(stateAfter(evidence)).toEqual((await owner.get(`${path}/governance`)).state);
    const [told, unknown] = [consequencesOf(evidence).join(" "), blindSpotsOf(evidence).join(" ")];
    return { told, unknown, through: whatGetsThrough(evidence)[0].lead };
  }

  await approve({ kind: "succession", candidate: judgeKey("a") });
  const handoff = await approve({ kind: "succession", candidate: judgeKey("b") });
  expect(handoff.told).toContain("Quality judge a no longer stops anything");
  // 60 of 60 has a lower bound of 0.025 ** (1 / 60), which is 94%.
  expect(handoff.unknown).toContain("could miss as many as 6% of failures");

  const promotion = await approve({ kind: "autonomy", to: "hotl" });
  expect(promotion.unknown).toContain("the task has no suite");
  // None of the 120 cases that the judge passed is a failure, and 1 - 0.025 ** (1 / 120) is 0.0303.
  expect(promotion.through).toMatch(/^Up to 31 failures could get through in every 1,000 cases that go ahead/);

  // All 180 labelled cases count for a handoff: 1 - 0.025 ** (1 / 180) is 0.0203.
  const back = await approve({ kind: "succession", candidate: judgeKey("a") });
  expect(back.through).toBe("Up to 21 failures in every 1,000 cases could get through, against up to 21 now.");

  const { declaration, latestVersion } = await task.read();
  const evaluators = declaration.evaluators.map((it) => ({ ...it, authority: "blocking" }));
  await owner.post("/tasks", { ...declaration, evaluators, version: latestVersion + 1 });
  const declared = await approve({ kind: "declaration" });
  expect(declared.told).toContain("Quality judge b starts suspended");
  expect(declared.unknown).toBe("");
});

test("what a governor is told of the held cases is what the gate then does with them", async () => {
  const task = await governedTask(app, { judges: ["a", "b"] });
  const { owner, path } = task;
  await owner.patch(`${path}/policy`, { minPassRate: 0.5, margin: 0.2, attributionDays: 0 });
  await task.label({ passes: 120, fails: 60 });
  const cases = {
    good: ["pass", "pass"],
    bad: ["fail", "pass"],
    unsure: ["abstained", "pass"],
    worse: ["abstained", "fail"],
  };
  for (const [id, [a, b]] of Object.entries(cases)) await task.gate(id, { a, b });

  /** What was said, then the gate's last answers. No one asks it again: approval does. */
  async function approve(proposal) {
    const { body: motion } = await task.propose(proposal);
    const { evidence, heldCases } = await owner.get(`/motions/${motion.id}`);
    await task.vote(motion);
    await runQueuedJobs(app.db, app.now);
    const answers = await app.db.query`
      SELECT DISTINCT ON (c.id) c.external_id || ' ' || a.decision AS said FROM gate_answers a
      JOIN cases c ON c.id = a.case_id JOIN tasks t ON t.id = a.task_id WHERE t.name = ${task.name} ORDER BY c.id, a.number DESC`;
    return [fateOfHeldCases(evidence, heldCases), answers.map(({ said }) => said).join(", ")];
  }

  expect(await approve({ kind: "policy", policy: { holdHours: 100 } })).toEqual([
    "The gate holds 4 cases now. On approval, each goes on waiting as before.",
    "good hold, bad hold, unsure hold, worse hold",
  ]);
  expect(await approve({ kind: "succession", candidate: judgeKey("a") })).toEqual([
    "The gate holds 4 cases now. On approval, a case failed by Quality judge a is blocked. The rest go on waiting.",
    "good hold, bad block, unsure hold, worse hold",
  ]);
  expect(await approve({ kind: "autonomy", to: "hotl" })).toEqual([
    "The gate holds 3 cases now. On approval, a case of the unnamed worker goes ahead with no person, unless something else holds it. The rest go on waiting.",
    "good allow, bad block, unsure hold, worse hold",
  ]);
  expect(await approve({ kind: "succession", candidate: judgeKey("b") })).toEqual([
    "The gate holds 2 cases now. On approval, a case failed by Quality judge b is blocked, and a case passed by Quality judge b goes ahead with no person, unless something else holds it. The rest go on waiting.",
    "good allow, bad block, unsure allow, worse block",
  ]);

  await task.label({ passes: 60, fields: { worker: "w2" } });
  await task.gate("new", { b: "pass" }, { worker: "w2" });
  expect(await approve({ kind: "worker", worker: "w2" })).toEqual([
    expect.stringContaining("1 case now. On approval, a case of the worker w2 goes ahead with no person"),
    expect.stringMatching(/new allow$/),
  ]);
});

test("a worker's motion shows each time that a suite came to ask less", async () => {
  const task = await governedTask(app, { judges: ["a", "b"] });
  const { owner, path } = task;
  const [a, b] = [judgeKey("a"), judgeKey("b")];
  const scenarios = [
    { id: "s", trials: 2, regression: true },
    { id: "t", trials: 2 },
    { id: "u", trials: 2 },
  ];
  const strict = { name: "release", evaluators: [a, b], scenarios, floor: 0.9, budgets: { costUsd: 1 } };
  const lax = {
    name: "release",
    evaluators: [a],
    floors: { [a]: 0.5 },
    scenarios: [
      { id: "s", trials: 2 },
      { id: "t", trials: 1 },
    ],
  };
  for (const suite of [lax, strict, lax]) await owner.post(`${path}/suites`, suite);
  await owner.post(`${path}/suites/release/retirement`, { reason: "It is in the way" });
  await task.label({ passes: 30, fields: { worker: "w2" } });

  const { evidence } = await owner.get(`/motions/${(await task.pass({ kind: "worker", worker: "w2" })).id}`);
  expect(evidence.influences.suiteChanges.map(({ how }) => how)).toEqual([
    [
      "dropped 1 scenario",
      "eased 2 scenarios",
      "dropped Quality judge b",
      "lowered the floor of Quality judge a",
      "raised the cost budget",
    ],
    ["retired it"],
  ]);
  expect(blindSpotsOf(evidence).join(" ")).not.toContain("“release”");
});
