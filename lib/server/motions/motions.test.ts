import { afterEach, describe, expect, it, vi } from "vitest";
import { sha256 } from "@/lib/digest";
import { advisoryEvaluator } from "@/lib/rules/declarations";
import { aCase, judge, judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, governedTask } from "@/test/governance";

const app = testConsole();
afterEach(() => vi.unstubAllEnvs());

const succession = (version = "a") => ({ kind: "succession", candidate: judgeKey(version) });
const promotion = { kind: "autonomy", to: "hotl" };
const enough = { passes: 60, fails: 40 };
const authorities = async (task) =>
  Object.fromEntries((await task.read()).evaluators.map((it) => [it.version, it.authority]));

async function openSuccession(options?) {
  const task = await governedTask(app, options);
  await task.label(enough);
  return { task, motion: (await task.propose(succession())).body };
}

describe("a motion", () => {
  it("is refused with each unmet check and the step that would meet it", async () => {
    const task = await governedTask(app);
    await task.label({ passes: 30, fails: 6 });
    const { status, error } = await task.propose(succession());
    expect([status, error.code]).toEqual([422, "not_eligible"]);
    expect(error.details.filter(({ ok }) => !ok)).toMatchObject([
      {
        name: "meets_bar",
        message: expect.stringMatching(/About \d+ more labels/),
        step: { href: expect.stringContaining("/samples?draw=1") },
      },
    ]);
    expect((await task.owner.get(`/motions?task=${task.name}`)).motions).toEqual([]);
  });

  it("is bound to the bytes of its evidence, which hold no case text, and tells the governors", async () => {
    const { task, motion } = await openSuccession();
    const { text, body } = await task.governor.try.get(`/motions/${motion.id}/evidence`);
    expect(sha256(text)).toBe(motion.evidenceSha256);
    expect(text).not.toMatch(/question b|answer b/);
    expect([body.cited.labels.length, body.cited.cases.length]).toEqual([100, 100]);
    expect(JSON.stringify(await task.governor.get("/inbox"))).toContain(`/motions/${motion.id}`);

    const wrong = await task.vote({ ...motion, evidenceSha256: "0".repeat(64) });
    expect([wrong.status, wrong.error.code]).toEqual([409, "evidence_mismatch"]);
    expect(await task.governor.get(`/motions/${motion.id}`)).toMatchObject({
      status: "open",
      awaitsYou: true,
      votes: [],
    });
    await expect(app.db.motionEvidence.deleteMany()).rejects.toThrow(/append-only/);
  });

  it("takes votes only from other governors who reach the task", async () => {
    const both = await app.person(["owner", "governor", "reviewer"]);
    const task = await governedTask(app, {}, { owner: both });
    await task.label(enough);
    const motion = (await task.propose(succession())).body;
    const refused = [
      both,
      await app.person("owner"),
      await app.key("pipeline"),
      await app.person("governor", { tasks: ["other"] }),
    ];
    const statuses = [];
    for (const voter of refused) statuses.push((await task.vote(motion, voter)).status);
    expect(statuses).toEqual([403, 403, 403, 404]);

    vi.stubEnv("TOUCHSTONE_SELF_APPROVAL", "true");
    expect((await task.vote(motion, both)).body).toEqual({ status: "approved" });
    vi.unstubAllEnvs();
    expect((await both.get(`/motions/${motion.id}`)).selfApproved).toBe(true);
  });

  it("waits for its quorum, and counts neither a second vote nor that of a former governor", async () => {
    const [second, third] = [await app.person("governor"), await app.person("governor")];
    const task = await governedTask(app);
    await task.label(enough);
    await task.owner.patch(`${task.path}/policy`, { quorum: 2 });
    const motion = (await task.propose(succession())).body;
    expect((await task.vote(motion)).body.status).toBe("open");
    expect((await task.vote(motion)).error.code).toBe("already_voted");
    await app.db.user.update({ where: { id: task.governor.id }, data: { roles: ["auditor"] } });
    expect((await task.vote(motion, second)).body.status).toBe("open");
    expect((await task.vote(motion, third)).body.status).toBe("approved");
    const { evidence, entries } = await third.get(`/motions/${motion.id}`);
    expect(evidence.influences.policyChanges).toMatchObject([{ fields: ["quorum"] }]);
    expect(entries.map(({ type }) => type).slice(-2)).toEqual(["motion.closed", "authority.granted"]);
  });

  it("changes the state once under two votes at once and a double click", async () => {
    const { task, motion } = await openSuccession();
    const other = await app.person("governor");
    const answers = await Promise.all([task.vote(motion), task.vote(motion), task.vote(motion, other)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    expect((await task.read()).version).toBe(2);
  });

  it("changes nothing if the approval fails half way, and can then be approved", async () => {
    const { task, motion } = await openSuccession();
    await app.db.$executeRaw`CREATE TRIGGER crash BEFORE INSERT ON declarations EXECUTE FUNCTION refuse_change()`;
    const { status } = await task.vote(motion);
    await app.db.$executeRaw`DROP TRIGGER crash ON declarations`;
    expect(status).toBe(500);
    expect(await task.owner.get(`/motions/${motion.id}`)).toMatchObject({ status: "open", votes: [] });
    expect((await task.vote(motion)).body.status).toBe("approved");
  });

  it("ends with one rejection or a withdrawal", async () => {
    const { task, motion } = await openSuccession();
    expect((await task.vote(motion, task.governor, "reject")).body.status).toBe("rejected");
    const again = (await task.propose(succession())).body;
    await task.owner.post(`/motions/${again.id}/withdrawal`, { reason: "Not yet" });
    expect((await task.vote(again)).error.code).toBe("motion_closed");
    expect((await authorities(task)).a).toBe("advisory");
    expect((await task.owner.try.get("/motions/abc")).status).toBe(404);
  });

  it.each([
    ["policy", (task) => task.owner.patch(`${task.path}/policy`, { maxAttempts: 5 })],
    ["declaration", (task) => task.owner.post(`${task.path}/evaluators`, judge("z"))],
    ["position", (task) => task.owner.post(`${task.path}/demotions`, { reason: "Stop" })],
    ["today's data", (task) => task.label({ fails: 60, verdicts: () => ({ a: "pass" }) })],
  ])("goes stale with a change of %s", async (what, change) => {
    const { task, motion } = await openSuccession();
    await change(task);
    const { status, error } = await task.vote(motion);
    expect([status, error.code, error.message]).toEqual([409, "stale", expect.stringContaining(what)]);
    expect((await task.owner.get(`/motions/${motion.id}`)).status).toBe("stale");
    expect((await task.owner.get(`/motions?open=true&task=${task.name}`)).motions).toEqual([]);
    expect((await authorities(task)).a).toBe("advisory");
  });
});

describe("succession", () => {
  it("hands authority over, keeps the person's, and moves no position", async () => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    await task.label({ passes: 120, fails: 120 });
    await task.trust("a");
    const { id } = await task.trust("b");
    expect(await authorities(task)).toEqual({ 1: "blocking", a: "advisory", b: "blocking" });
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
    const [person] = (await governedTask(app)).declaration.evaluators;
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
    const exact = {
      ...advisoryEvaluator({ property: "schema", technique: "deterministic", version: "x" }),
      authority: "blocking",
    };
    const [person] = (await governedTask(app)).declaration.evaluators;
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
    expect((await task.read()).positions).toMatchObject([
      { scope: "eu", position: "hotl" },
      { scope: "us", position: "hitl" },
    ]);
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
    const [person] = (await governedTask(app)).declaration.evaluators;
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
