import { describe, expect, it } from "vitest";
import { aCase, judge, judgeKey, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, exact, governedTask, person } from "@/test/governance";

const app = testConsole();

const succession = (version = "a") => ({ kind: "succession", candidate: judgeKey(version) });
const promotion = { kind: "autonomy", to: "hotl" };
const enough = { passes: 60, fails: 40 };

describe("promotion", () => {
  it("needs the declared edge, a window of one worker, and gold that passes the test", async () => {
    const task = await governedTask(app);
    expect(await task.unmet({ kind: "autonomy", to: "autonomous" })).toEqual([
      "declared_edge",
      "window_filled",
      "pass_rate",
    ]);
    await task.label({ passes: 100, fields: { worker: "w1" } });
    expect(await task.unmet(promotion)).toEqual([]);
    await task.label({ passes: 10, fields: { worker: "w2" } });
    expect(await task.unmet(promotion)).toEqual(["window_filled", "pass_rate"]);
    await task.label({ passes: 50, fields: { worker: "w2" } });
    await task.pass(promotion);
    expect((await task.owner.get(`${task.path}/governance`)).state.workers).toEqual([{ scope: null, worker: "w2" }]);

    app.advance(1);
    await task.owner.post(`${task.path}/demotions`, { reason: "An incident" });
    expect(await task.unmet(promotion)).toEqual(["window_filled", "pass_rate"]);
    app.advance(0.001);
    const cases = Array.from({ length: 50 }, (_, id) => aCase(id, { a: "pass" }, { worker: "w2" }));
    await task.owner.post(`${task.path}/cases`, { cases });
    expect((await task.propose(promotion)).error.message).toMatch(/^1 check .* since the demotion/);
    await task.label({ passes: 60, fields: { worker: "w2" } });
    await putLabels(app, task.owner, task.name, Object.fromEntries(cases.map(({ id }) => [id, "pass"])));
    expect(await task.unmet(promotion)).toEqual([]);
  });

  it.each([
    ["trials", (at) => ({ scenario: `s${at}` }), ["window_filled", "pass_rate"], /trials never count/],
    ["three inputs", (at) => ({ input: at % 3 }), ["pass_rate"], /worth about 3 independent/],
    ["old cases", () => ({ occurredAt: "2020-01-01T00:00:00Z" }), ["pass_rate"], /last 30 days, and has 0/],
  ])("is not earned by 60 passes on %s", async (_, fieldsOf, unmet, message) => {
    const task = await governedTask(app);
    const cases = Array.from({ length: 60 }, (_, at) => aCase(at, {}, fieldsOf(at)));
    await task.owner.post(`${task.path}/cases`, { cases });
    await task.owner.post(`${task.path}/samples`, { properties: ["quality"], size: 60 });
    await putLabels(app, task.owner, task.name, Object.fromEntries(cases.map(({ id }) => [id, "pass"])));
    expect(await task.unmet(promotion)).toEqual(unmet);
    expect((await task.propose(promotion)).error.message).toMatch(message);
  });

  it.each([
    ["blocking", []],
    ["async", ["pass_rate", "window_gold"]],
  ])("counts what would get through: a weak worker, behind a proven judge placed %s", async (placement, unmet) => {
    const selector = { property: "quality", technique: "human" };
    const gating = { default: "blocking", overrides: [{ selector, placement: "async" }] };
    const hotl = placement === "async" ? placement : gating;
    const task = await governedTask(app, { position_policy: { hitl: "blocking", hotl } });
    await task.label({ passes: 100, fails: 40 });
    await task.label({ passes: 25, fails: 25 });
    expect(await task.unmet(promotion)).toEqual(["pass_rate", "window_gold"]);
    await task.trust();
    expect(await task.unmet(promotion)).toEqual(unmet);
  });

  it("forecasts the gate's answers from the verdicts on the promoted worker alone", async () => {
    const task = await governedTask(app);
    await task.label({ passes: 60, fails: 60, fields: { worker: "old" } });
    await task.trust();
    await task.label({ passes: 57, fails: 3, fields: { worker: "new" } });
    const { evidence } = await task.owner.get(`/motions/${(await task.pass(promotion)).id}`);
    expect(evidence.facts.graders[0].traffic).toMatchObject({ pass: 57, fail: 3 });
  });

  it("starts one weekly sample, and alerts while work goes on with no labels", async () => {
    const task = await governedTask(app);
    await task.label({ passes: 100 });
    await task.pass(promotion);
    expect((await task.owner.get(`${task.path}/samples`)).budgets).toMatchObject([
      { properties: ["quality"], size: 50 },
    ]);
    const alerted = async () => {
      await task.monitor();
      return (await task.owner.get(`${task.path}/alerts`)).alerts.some(({ kind }) => kind === "labels_stopped");
    };
    app.advance(15);
    expect(await alerted()).toBe(false);
    await task.label({ passes: 1, before: async () => expect(await alerted()).toBe(true) });
    expect(await alerted()).toBe(false);
  });

  const oldPlacements = (policy) => ({ ...policy, autonomous: "blocking" });
  it.each([
    ["today", (policy) => policy, ["declared_edge"]],
    ["by 0.1.0", oldPlacements, ["declared_edge", "frees_work"]],
  ])("takes a task that was declared %s on to autonomous, with no YAML", async (_, placements, unmet) => {
    const starter = (await governedTask(app)).declaration;
    const task = await governedTask(app, { position_policy: placements(starter.position_policy) });
    const declare = () => task.owner.try.post(`${task.path}/next-step`, {});
    const onward = { kind: "autonomy", to: "autonomous" };
    expect((await declare()).error.code).toBe("nothing_to_declare");
    await task.label({ passes: 100 });
    await task.pass(promotion);
    await task.label({ passes: 50 });
    expect(await task.unmet(onward)).toEqual(unmet);
    expect([(await declare()).body, (await declare()).body]).toMatchObject(
      Array(2).fill({ version: 2, status: "pending" }),
    );
    await task.pass({ kind: "declaration", version: 2 });
    await task.pass(onward);
    expect([(await task.read()).position, await task.gate("free", {})]).toEqual(["autonomous", "allow passed"]);
    expect((await task.owner.get(`${task.path}/samples`)).budgets).toHaveLength(1);
  });

  it("frees a task that is already autonomous with its person placed blocking", async () => {
    const task = await governedTask(app, {
      initial_position: "autonomous",
      position_policy: { hitl: "blocking", hotl: "async", autonomous: "blocking" },
    });
    await task.pass({ kind: "declaration" });
    expect(await task.gate("before", {})).toBe("hold person_gates");
    await task.owner.post(`${task.path}/next-step`, {});
    await task.pass({ kind: "declaration" });
    expect(await task.gate("after", {})).toBe("allow passed");
  });

  it("does not let a good past hide a bad window", async () => {
    const task = await governedTask(app);
    await task.owner.patch(`${task.path}/policy`, { minPassRate: 0.7 });
    await task.label({ passes: 300 });
    await task.label({ passes: 20, fails: 30 });
    expect(await task.unmet(promotion)).toEqual(["window_gold"]);
  });

  it("needs exact checks green, graders at meets, and the suite passed", async () => {
    const task = await governedTask(app, { evaluators: [person, judge(), exact] });
    await task.owner.patch(`${task.path}/policy`, { minPassRate: 0.5 });
    await task.owner.post(`${task.path}/suites`, {
      name: "release",
      evaluators: ["schema:deterministic:x"],
      scenarios: [{ id: "s", trials: 1 }],
    });
    const ids = await task.label({ passes: 120, fails: 40 });
    await task.trust();
    expect(await task.unmet(promotion)).toEqual(["pass_rate", "exact_checks_green", "suite_passes"]);
    app.advance(0.001);
    await task.owner.post(`${task.path}/cases`, { cases: [aCase("trial", {}, { scenario: "s", trial: 1 })] });
    const verdicts = [...ids, "trial"].map((id) => ({
      case: id,
      evaluator: "schema:deterministic:x",
      verdict: "pass",
    }));
    await task.owner.post(`${task.path}/verdicts`, { verdicts });
    expect(await task.unmet(promotion)).toEqual([]);
    app.advance(31);
    expect(await task.unmet(promotion)).toEqual(["pass_rate", "graders_meet"]);
  });

  it("moves one scope, over a window of time, and lands by itself where that is declared", async () => {
    const starter = (await governedTask(app)).declaration;
    const edge = { ...starter.promotion, execution: "automatic", window: { kind: "duration", size: "P14D" } };
    const task = await governedTask(app, { scopes: ["eu", "us"], promotion: edge });
    await task.pass({ kind: "declaration" });
    expect((await task.propose(promotion)).error.code).toBe("scope_required");
    await task.label({ passes: 100, fields: { scope: "eu" } });
    await task.monitor();
    expect(await task.unmet({ ...promotion, scope: "eu" })).toEqual(["window_filled"]);
    app.advance(15);
    await task.label({ passes: 10, fields: { scope: "eu" } });
    await task.monitor();
    const positions = [
      { scope: "eu", position: "hotl" },
      { scope: "us", position: "hitl" },
    ];
    expect((await task.read()).positions).toMatchObject(positions);
    const { tasks } = await task.owner.get("/home");
    expect(tasks.find((it) => it.task === task.name)).toMatchObject({ position: "hitl", positions });
  });

  async function automaticTask() {
    const edge = { ...(await governedTask(app)).declaration.promotion, execution: "automatic" };
    const task = await governedTask(app, { promotion: edge });
    await task.owner.patch(`${task.path}/policy`, { minPassRate: 0.7 });
    await task.owner.post(`${task.path}/suites`, { name: "old", ...suite });
    await task.owner.post(`${task.path}/suites/old/retirement`, { reason: "Replaced" });
    await task.pass({ kind: "declaration" });
    await task.label({ passes: 100 });
    return task;
  }
  const suite = { evaluators: [judgeKey()], scenarios: [{ id: "s", trials: 1 }] };
  const setBar = (task, minPassRate) => task.owner.patch(`${task.path}/policy`, { minPassRate });

  it.each([
    ["raised alone", (task) => setBar(task, 0.8)],
    ["lowered by a motion", (task) => task.pass({ kind: "policy", policy: { minPassRate: 0.6 } })],
  ])("still lands by itself once its bar is %s", async (_, change) => {
    const task = await automaticTask();
    await change(task);
    await task.monitor();
    expect((await task.read()).position).toBe("hotl");
  });

  it.each([
    ["“Pass rate to promote”", (task) => setBar(task, 0.6)],
    [
      "the suite “new”",
      async ({ owner, path }) => {
        await owner.post(`${path}/suites`, { name: "new", ...suite });
        await owner.post(`${path}/suites/new/retirement`, { reason: "It is in the way" });
      },
    ],
  ])("needs votes once an owner has eased %s alone", async (eased, change) => {
    const task = await automaticTask();
    await change(task);
    await task.pass({ kind: "policy", policy: { owner: "Someone else" } });
    await task.monitor();
    const { body: motion } = await task.propose(promotion);
    expect([motion.status, (await task.read()).position]).toEqual(["open", "hitl"]);
    expect(motion.checks.at(-1).message).toContain(`no one voted on easing ${eased}.`);
    expect((await task.vote(motion)).body.status).toBe("approved");
  });
});

describe("a worker swap", () => {
  const swap = { kind: "worker", worker: "w2" };

  it("needs gold on the new worker, and keeps clear of a handoff on both sides", async () => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    await task.label({ passes: 120, fails: 120 });
    await task.trust("a");
    expect(await task.unmet(swap)).toEqual(["enough_gold", "attribution"]);
    app.advance(7);
    await task.label({ passes: 30, fields: { worker: "w2" } });
    await task.pass(swap);
    expect(await task.unmet(succession("b"))).toEqual(["attribution"]);
    expect(
      (await task.owner.try.post(`${task.path}/fallbacks`, { evaluator: judgeKey(), reason: "Exempt" })).status,
    ).toBe(200);
    app.advance(7);
    expect(await task.unmet(succession("b"))).toEqual([]);
  });

  it("offers a draw that is large enough to hold the cases of that worker in that scope", async () => {
    const task = await governedTask(app, { scopes: ["eu", "us"] });
    const cases = ["w1 eu", "w1 us", "w2 us", "w2 eu"].map((id) => {
      const [worker, scope] = id.split(" ");
      return aCase(id, {}, { worker, scope });
    });
    await task.owner.post(`${task.path}/cases`, { cases });
    const stepOf = async (proposal, name = "enough_gold") =>
      (await task.propose(proposal)).error.details.find((it) => it.name === name).step;
    expect((await stepOf(swap)).label).toBe("Draw 100 cases, about 50 of them this work");
    expect((await stepOf({ ...swap, scope: "eu" })).href).toContain("size=200");
    expect((await stepOf({ ...promotion, scope: "eu" }, "pass_rate")).href).toContain("size=400");
    expect(await stepOf({ ...swap, worker: "unseen" })).toBeUndefined();
  });

  it("needs the pass-rate test past hitl", async () => {
    const task = await governedTask(app);
    await task.label({ passes: 100, fields: { worker: "w1" } });
    await task.pass(promotion);
    await task.label({ fails: 30, fields: { worker: "w2" } });
    expect(await task.unmet(swap)).toEqual(["pass_rate", "window_gold"]);
    await task.label({ passes: 60, fields: { worker: "w3" } });
    await task.pass({ kind: "worker", worker: "w3" });
  });

  it("is refused where the blocking grader is below on that worker's cases", async () => {
    const task = await governedTask(app);
    await task.label(enough);
    await task.trust();
    app.advance(8);
    await task.label({ passes: 20, fails: 12, verdicts: () => ({ a: "pass" }), fields: { worker: "w2" } });
    expect(await task.unmet(swap)).toEqual(["no_grader_below"]);
  });
});

it("leaves a ledger and a bundle that verify", async () => {
  const auditor = await app.person("auditor");
  expect((await auditor.get("/ledger/verify")).faults).toEqual([]);
  expect(await bundleFaults(auditor)).toEqual([]);
});
