import { describe, expect, it } from "vitest";
import { aCase, judge, judgeKey, putLabels, queuedCases } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, governedTask, person } from "@/test/governance";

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
    const unmet = async () => (await task.propose(succession("b"))).error.details.find(({ ok }) => !ok);
    expect((await unmet()).step.label).toBe("Bring in more cases");

    const truthOf = (id) => (id % 2 ? "pass" : "fail");
    const cases = Array.from({ length: 1_500 }, (_, id) => aCase(id, verdictsOn(truthOf(id), id)));
    await task.owner.post(`${task.path}/cases`, { cases });
    const { message, step } = await unmet();
    expect(message).toMatch(new RegExp(`About \\d+ more labels, drawn ${how}`));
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
    expect((await task.propose(succession())).error.message).toMatch(
      /100 labels that the task does not take as the truth/,
    );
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

  it("freeze no note of a rubric's example, so that it can be erased", async () => {
    const task = await governedTask(app);
    const [example] = await task.label(enough);
    await task.trust();
    const examples = [{ case: example, verdict: "fail", note: "It names Ada Secret" }];
    await task.pass({
      kind: "rubric",
      rubric: { ref: "quality_rubric", criteria: [{ id: "a", text: "A" }], examples },
    });
    const { id } = (await task.owner.get(`/motions?task=${task.name}`)).motions.find(({ kind }) => kind === "rubric");
    const quoted = () =>
      Promise.all(
        [`/motions/${id}`, `${task.path}/rubrics`, "/ledger/bundle"].map(async (path) =>
          (await task.owner.try.get(path)).text.includes("Ada Secret"),
        ),
      );
    expect(await quoted()).toEqual([true, true, false]);
    await (await app.person("admin")).post(`${task.path}/erasures`, { cases: [example], reason: "Asked for" });
    expect(await quoted()).toEqual([false, false, false]);
    expect(await app.db.orm.motionEvidence.count({ where: { body: { contains: "Ada Secret" } } })).toBe(0);
    expect((await task.owner.get("/ledger/verify")).ok).toBe(true);
  });

  it("weaken or retire a governed task's suite, which its owner may only make stricter", async () => {
    const task = await governedTask(app);
    const { owner, path } = task;
    await task.label({ passes: 100 });
    await task.pass(promotion);
    const [failed] = await task.label({ fails: 1 });
    const suite = (trials) => ({ name: "release", evaluators: [judgeKey()], scenarios: [{ id: "s", trials }] });
    for (const trials of [2, 3]) await owner.post(`${path}/suites`, suite(trials));
    const stale = (await task.propose({ kind: "suite", suite: suite(1) })).body;
    await owner.post(`${path}/regressions`, { case: failed, trials: 2 });
    expect((await task.vote(stale)).error.code).toBe("stale");

    const direct = [
      await owner.try.post(`${path}/suites`, suite(3)),
      await owner.try.post(`${path}/regressions`, { case: failed, trials: 1 }),
      await owner.try.post(`${path}/suites/release/retirement`, { reason: "It is in the way" }),
    ];
    expect(direct.map(({ status, error }) => [status, error.code])).toEqual(Array(3).fill([409, "motion_required"]));
    expect((await task.propose({ kind: "suite" })).status).toBe(422);
    await task.pass({ kind: "suite", suite: suite(1) });
    expect((await owner.get(`${path}/suites`)).suites).toMatchObject([{ ...suite(1), version: 4 }]);

    // Under a floor, easy scenarios would raise the average, whatever they are marked as. A real failure is free to add.
    const floored = { ...suite(1), floor: 0.8 };
    await task.pass({ kind: "suite", suite: floored });
    const padded = (marks) => ({ ...floored, scenarios: [...floored.scenarios, { id: "easy", trials: 1, ...marks }] });
    for (const marks of [{}, { irreversible: true }, { regression: true, case: failed }]) {
      const { status, error } = await owner.try.post(`${path}/suites`, padded(marks));
      expect([status, error.message]).toEqual([409, expect.stringContaining("1 scenario that could dilute a floor")]);
    }
    await owner.post(`${path}/suites`, { ...padded({}), floor: 1 });
    await task.pass({ kind: "suite", suite: floored });
    await owner.post(`${path}/regressions`, { case: failed });
    await task.pass({ kind: "suite", retire: "release" });
    expect((await owner.get(`${path}/suites`)).suites).toEqual([]);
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
