import { describe, expect, it } from "vitest";
import { aCase, judge, judgeKey, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, exact, governedTask, person } from "@/test/governance";

const app = testConsole();

const succession = (version = "a") => ({ kind: "succession", candidate: judgeKey(version) });
const promotion = { kind: "autonomy", to: "hotl" };
const enough = { passes: 60, fails: 40 };

describe("succession", () => {
  it("hands authority over, keeps the person's, and moves no position", async () => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    await task.label({ passes: 120, fails: 120 });
    await task.trust("a");
    const { id } = await task.trust("b");
    expect(await task.authorities()).toEqual({ 1: "blocking", a: "advisory", b: "blocking" });
    expect(await task.read()).toMatchObject({ position: "hitl", version: 3 });
    expect((await task.owner.get(`/motions/${id}`)).evidence.facts.incumbents[0].agreement).toEqual({
      cases: 240,
      differ: 0,
    });
    expect(await task.unmet(succession("b"))).toEqual(["candidate"]);
    expect((await task.propose({ kind: "succession", candidate: "quality:human:1" })).error.code).toBe("not_a_grader");
  });

  it("refuses a candidate that meets the bar but is worse than the incumbent", async () => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    await task.label({ passes: 150, fails: 300, verdicts: (_, at) => (at < 24 ? { b: "pass" } : {}) });
    await task.trust("a");
    expect(await task.unmet(succession("b"))).toEqual(["within_margin"]);
  });

  it.each([
    ["now and then", 25, "on both judges' verdicts"],
    ["never", Infinity, "at random"],
  ])("offers judges that %s differ a sample that then settles it", async (_, every, how) => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    const opposite = { pass: "fail", fail: "pass" };
    const verdictsOn = (truth, at) => ({
      a: at % every === 1 && at > 1 ? opposite[truth] : truth,
      b: at % every === 2 && at > 2 ? opposite[truth] : truth,
    });
    await task.label({ passes: 60, fails: 60, verdicts: verdictsOn });
    await task.trust("a");
    const { message, step } = (await task.propose(succession("b"))).error.details.find(({ ok }) => !ok);
    expect(message).toMatch(new RegExp(`About \\d+ more labels, drawn ${how}`));

    const truthOf = (id) => (id % 2 ? "pass" : "fail");
    const cases = Array.from({ length: 1_500 }, (_, id) => aCase(id, verdictsOn(truthOf(id), id)));
    await task.owner.post(`${task.path}/cases`, { cases });
    const asked = new URL(step.href, "http://localhost").searchParams;
    // It is a forecast of the middling draw, and this one must not be unlucky.
    const draw = { properties: [asked.get("property")], size: 3 * asked.get("size"), by: asked.get("by")?.split(",") };
    await task.owner.post(`${task.path}/samples`, draw);
    const drawn = await queuedCases(app, task.name);
    await putLabels(app, task.owner, task.name, Object.fromEntries(drawn.map((id) => [id, truthOf(id)])));
    expect(await task.unmet(succession("b"))).toEqual([]);
  });

  it("leaves a task readable whose version was the highest that can be sent", async () => {
    const task = await governedTask(app, { version: 1_000_000_000 });
    await task.label(enough);
    await task.trust();
    expect((await task.owner.get(`${task.path}/governance`)).state.declaration.version).toBe(1_000_000_001);
  });

  it("counts a missing verdict as an error", async () => {
    const task = await governedTask(app);
    await task.label({ passes: 100, fails: 100, verdicts: (_, at) => (at % 2 ? { a: null } : {}) });
    expect((await task.propose(succession())).error.message).toMatch(/no verdict on 100 labelled cases/);
  });

  it("counts only fresh gold while the policy asks for it", async () => {
    const task = await governedTask(app);
    const ids = await task.label(enough);
    app.advance(1);
    await task.owner.post(`${task.path}/evaluators`, judge("late"));
    const verdicts = ids.map((id, at) => ({
      case: id,
      evaluator: judgeKey("late"),
      verdict: at < 40 ? "fail" : "pass",
    }));
    await task.owner.post(`${task.path}/verdicts`, { verdicts });
    expect((await task.propose(succession("late"))).error.message).toMatch(/100 labels from before this version/);
    await task.owner.patch(`${task.path}/policy`, { freshGold: false });
    expect(await task.unmet(succession("late"))).toEqual([]);
  });

  it("takes no proxy gold", async () => {
    const task = await governedTask(app, { evaluators: [{ ...person, epistemic_status: "proxy" }, judge()] });
    await task.label(enough);
    expect((await task.propose(succession())).error.message).toMatch(/100 labels whose gold is a proxy/);
  });
});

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
    expect(await task.unmet(promotion)).toEqual(["window_filled"]);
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
    expect(await task.unmet(promotion)).toEqual(["exact_checks_green", "suite_passes"]);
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
    expect(await task.unmet(promotion)).toEqual(["graders_meet"]);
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

  it("is refused where the blocking grader is below on that worker's cases", async () => {
    const task = await governedTask(app);
    await task.label(enough);
    await task.trust();
    app.advance(8);
    await task.label({ passes: 20, fails: 12, verdicts: () => ({ a: "pass" }), fields: { worker: "w2" } });
    expect(await task.unmet(swap)).toEqual(["no_grader_below"]);
  });
});

describe("motions that need votes alone", () => {
  it("change the policy and a rubric, and void cited labels", async () => {
    const task = await governedTask(app);
    await task.label(enough);
    await task.trust();
    const rubric = { ref: "quality_rubric", criteria: [{ id: "true", text: "It is true", required: true }] };
    const labels = { kind: "person", id: task.owner.id };
    const direct = [
      await task.owner.try.patch(`${task.path}/policy`, { minTpr: 0.7 }),
      await task.owner.try.post(`${task.path}/rubrics`, rubric),
      await task.owner.try.post(`${task.path}/voids`, { target: labels, reason: "Careless" }),
    ];
    expect(direct.map(({ error }) => error.code)).toEqual(Array(3).fill("motion_required"));
    expect(await task.unmet({ kind: "policy", policy: { minTpr: 0.8 } })).toEqual(["changes_something"]);
    expect(await task.unmet({ kind: "policy", policy: { quorum: 100 } })).toEqual(["quorum"]);

    await task.pass({ kind: "policy", policy: { minTpr: 0.7 } });
    await task.pass({ kind: "rubric", rubric });
    await task.pass({ kind: "void", labels });
    await task.monitor();
    expect(await task.read()).toMatchObject({ policy: { minTpr: 0.7 }, evaluators: [{}, { suspended: true }] });
    expect((await task.owner.get(`${task.path}/rubrics`)).rubrics).toMatchObject([rubric]);
  });

  it("let a first declaration start high, marked, with its blocking grader suspended", async () => {
    const task = await governedTask(app, {
      initial_position: "hotl",
      evaluators: [person, { ...judge(), authority: "blocking" }],
    });
    expect(await task.gate("early", { a: "pass" })).toBe("hold manual");
    await task.pass({ kind: "declaration", version: 1 });
    const { state } = await task.owner.get(`${task.path}/governance`);
    expect(state).toMatchObject({
      adoptedWithoutEvidence: true,
      suspended: [judgeKey()],
      positions: [{ position: "hotl" }],
    });
    expect(await task.gate("early")).toBe("hold suspended");
    expect(await task.unmet({ kind: "lift", evaluator: judgeKey() })).toEqual(["meets_bar"]);
  });

  it("are not needed for an offered version once the task has given up its power", async () => {
    const task = await governedTask(app);
    await task.label({ passes: 100 });
    await task.pass(promotion);
    const offer = () => task.owner.post("/tasks", { ...task.declaration, version: 2, deployment: "shadow" });
    expect((await offer()).status).toBe("pending");
    await task.owner.post(`${task.path}/demotions`, { reason: "An incident" });
    expect([(await offer()).status, (await task.read()).version]).toEqual(["active", 2]);
  });

  it("are no way round a promotion, a succession or a suspension", async () => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    await task.earnHotl();
    const offer = async (change) => {
      const { declaration, latestVersion } = await task.read();
      await task.owner.post("/tasks", { ...declaration, ...change(declaration), version: latestVersion + 1 });
      return { kind: "declaration", version: latestVersion + 1 };
    };
    const blocking =
      (version) =>
      ({ evaluators }) => ({
        evaluators: evaluators.map((it) =>
          it.technique === "human" ? it : { ...it, authority: it.version === version ? "blocking" : "advisory" },
        ),
      });
    const skipped = await offer(() => ({ initial_position: "autonomous" }));
    expect(await task.unmet(skipped)).toEqual(["position_earned"]);

    await task.pass(await offer(blocking("b")));
    expect(await task.gate("c1", { b: "pass" })).toBe("hold suspended");
    await task.pass(await offer(blocking("none")));
    expect(await task.gate("c2", { b: "pass" })).toBe("hold with_people");
    await task.pass(await offer(() => ({ scopes: ["new"] })));
    expect((await task.read()).position).toBe("hitl");
    expect(await task.unmet(skipped)).toContain("newest_version");
  });
});

it("leaves a ledger and a bundle that verify", async () => {
  const auditor = await app.person("auditor");
  expect((await auditor.get("/ledger/verify")).faults).toEqual([]);
  expect(await bundleFaults(auditor)).toEqual([]);
});
