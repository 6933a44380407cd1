import { describe, expect, it, onTestFinished } from "vitest";
import { aCase, judge, judgeKey, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, EXACT, exact, governedTask, person, taskAtHotl } from "@/test/governance";
import { startReceiver } from "@/test/receiver";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { settleNewHolds } from "./settle-holds";

const app = testConsole();

const label = (task, verdicts) => putLabels(app, task.owner, task.name, verdicts);
const send = (task, id, verdict, evaluator = judgeKey(), attempt = 1) =>
  task.owner.post(`${task.path}/verdicts`, { verdicts: [{ case: id, evaluator, verdict, attempt }] });

async function review(task, verdict) {
  const reviewer = await app.person("reviewer");
  const next = await reviewer.post("/review/next", { task: task.name });
  await reviewer.post(`/review/${next.assignment}/label`, {
    labels: next.properties.map(({ property }) => ({ property, verdict, reason: "Read it" })),
  });
  return next.case.id;
}

describe("at hitl", () => {
  it("queues a case once it is asked about, and gives the person's answer", async () => {
    const task = await governedTask(app);
    await task.owner.post(`${task.path}/cases`, { cases: [aCase("unasked")] });
    expect(await task.gate("good", { a: "fail" })).toBe("hold hitl person_gates");
    expect(await review(task, "pass")).toBe("good");
    await task.gate("bad", { a: "pass" });
    expect(await review(task, "fail")).toBe("bad");
    expect([await task.gate("good"), await task.gate("bad")]).toEqual(["allow person_passed", "block person_failed"]);
    expect(await task.owner.post("/review/next", { task: task.name })).toBeNull();
  });

  it("lets a reviewer take back the label that ended a hold, and answers by the new one", async () => {
    const task = await governedTask(app);
    await task.gate("slip", {});
    const { assignment } = await task.owner.post("/review/next", { task: task.name });
    const act = (action, verdict) =>
      task.owner.post(`/review/${assignment}/${action}`, verdict && { labels: [{ property: "quality", verdict }] });
    await act("label", "pass");
    expect(await task.gate("slip")).toBe("allow person_passed");
    await act("undo");
    await act("renew");
    await act("label", "fail");
    expect(await task.gate("slip")).toBe("block person_failed");
  });

  it("records each new answer once, with its verdicts and the ledger's head, and lets no one change it", async () => {
    const task = await governedTask(app);
    const worker = await app.key("worker");
    await task.owner.post(`${task.path}/cases`, { cases: [aCase("c", { a: "pass" })] });
    await Promise.all([1, 2, 3].map(() => worker.post(`${task.path}/cases/c/gate`)));
    await label(task, { c: "pass" });
    await task.gate("c");
    await task.gate("c");
    const { head } = await task.owner.get("/ledger/verify");
    expect((await task.owner.get(`${task.path}/cases/c/gate`)).answers).toMatchObject([
      { decision: "allow", ledgerHash: head, verdicts: [{ evaluator: judgeKey(), outcome: "pass" }] },
      { decision: "hold" },
    ]);
    await expect(app.db.orm.gateAnswer.updateMany({ data: { decision: "allow" } })).rejects.toThrow(/append-only/);
    expect((await worker.try.post(`${task.path}/cases/none/gate`)).status).toBe(404);
    expect((await (await app.key("read")).try.post(`${task.path}/cases/c/gate`)).status).toBe(403);
  });

  it("expires a hold as a block, which a late pass does not undo", async () => {
    const task = await governedTask(app);
    for (const id of ["late", "timely", "silent"]) await task.gate(id, {});
    app.advance(2);
    await label(task, { timely: "pass" });
    app.advance(1.01);
    await label(task, { late: "pass" });
    expect([await task.gate("late"), await task.gate("timely")]).toEqual(["block hold_expired", "allow person_passed"]);
    await task.monitor();
    expect((await task.owner.get(`${task.path}/cases/silent/gate`)).answers[0].decision).toBe("block");
    expect(await task.owner.post("/review/next", { task: task.name })).toBeNull();
  });

  it("answers a runtime that waits, by long poll and by webhook", async () => {
    const task = await governedTask(app);
    const admin = await app.person("admin");
    const receiver = await startReceiver();
    onTestFinished(receiver.close);
    await admin.post("/webhooks", { name: "runtime", url: receiver.url, tasks: [task.name] });
    await task.gate("polled", {});
    const waiting = task.owner.post(`${task.path}/cases/polled/gate?wait=20`);
    await label(task, { polled: "pass" });
    expect((await waiting).decision).toBe("allow");
    await task.gate("pushed", {});
    expect((await task.owner.post(`${task.path}/cases/pushed/gate?wait=0.1`)).decision).toBe("hold");
    await label(task, { pushed: "fail" });
    await runQueuedJobs(app.db, app.now);
    const bodies = receiver.requests.map(({ body }) => JSON.parse(body));
    expect(bodies).toMatchObject([
      { type: "gate.answered", data: { case: "polled", decision: "allow" } },
      { type: "gate.answered", data: { case: "pushed", decision: "block" } },
    ]);
  });

  it("lets someone answer where no human evaluator is declared", async () => {
    const task = await governedTask(app, {
      evaluators: [judge()],
      position_policy: { hitl: "blocking", hotl: "async" },
    });
    expect(await task.gate("c", { a: "pass" })).toBe("hold hitl");
    await review(task, "pass");
    expect(await task.gate("c")).toBe("allow person_passed");
  });

  it("never takes a person's pass for a missing exact check", async () => {
    const task = await governedTask(app, { evaluators: [person, exact] });
    await task.gate("c", {});
    await label(task, { c: "pass" });
    expect(await task.gate("c")).toBe("hold no_verdict");
    await send(task, "c", "error", EXACT);
    expect(await task.gate("c")).toBe("hold no_verdict");
    await send(task, "c", "pass", EXACT, 2);
    expect(await task.gate("c")).toBe("allow person_passed");

    await task.gate("late", {});
    await label(task, { late: "pass" });
    app.advance(3.01);
    await send(task, "late", "pass", EXACT);
    expect(await task.gate("late")).toBe("block hold_expired");
  });

  it.each([
    [{ deployment: "shadow" }, "hold", false],
    [{ deployment: "disabled" }, "hold", true],
    [{ initial_position: "manual" }, "hold", true],
  ])("queues nothing with %o", async (change, decision, enforced) => {
    const task = await governedTask(app, change);
    await task.gate("c", {});
    expect(await task.ask("c")).toMatchObject({ decision, enforced, expiresAt: null });
    expect(await task.owner.post("/review/next", { task: task.name })).toBeNull();
  });
});

describe("at hotl", () => {
  it.each([
    [
      "within a minute",
      1,
      () => settleNewHolds.run({ db: app.db, now: app.now, signal: new AbortController().signal }),
    ],
    ["at the next check, if it was slow", 5, (task) => task.monitor()],
  ])("sends a webhook for a verdict or a label that was written as its hold opened, %s", async (_, minutes, look) => {
    const task = await taskAtHotl(app);
    const receiver = await startReceiver();
    onTestFinished(receiver.close);
    await (await app.person("admin")).post("/webhooks", { name: "runtime", url: receiver.url, tasks: [task.name] });
    const { id: taskId } = await app.db.orm.task.findUnique({ where: { name: task.name } });
    const setHolds = (state) => app.db.orm.hold.updateMany({ where: { taskId }, data: { state } });
    await task.gate("judged", {});
    await task.gate("retried", { a: "error" });
    await task.gate("labelled", {});
    await task.gate("waiting", { a: "error" });

    // The writers began before the gate answered, and see no hold.
    await setHolds("ended");
    app.advance(-0.00001);
    await send(task, "judged", "pass");
    await send(task, "retried", "fail", judgeKey(), 2);
    await label(task, { labelled: "fail" });
    await setHolds("open");

    app.advance(minutes / 1440);
    await look(task);
    await runQueuedJobs(app.db, app.now);
    const answers = receiver.requests.map(({ body }) => JSON.parse(body)).filter((it) => it.type === "gate.answered");
    expect(answers.map(({ data }) => `${data.case} ${data.decision}`).sort()).toEqual([
      "judged allow",
      "labelled block",
      "retried block",
    ]);
  });

  it("follows the gating grader, and holds what it leaves undecided", async () => {
    const task = await taskAtHotl(app, { judges: ["a", "b"] });
    expect(await task.gate("pass", { a: "pass", b: "fail" })).toBe("allow passed");
    expect(await task.gate("fail", { a: "fail", b: "pass" })).toBe("block failed");
    for (const verdict of ["insufficient-evidence", "error"])
      expect(await task.gate(verdict, { a: verdict })).toBe("hold no_verdict");
    expect(await task.gate("missing", {})).toBe("hold no_verdict");
    await send(task, "missing", "pass");
    expect(await task.gate("missing")).toBe("allow passed");
    expect(await task.gate("stranger", { a: "pass" }, { worker: "other" })).toBe("hold unapproved_worker");
  });

  it("gives nothing for asking again", async () => {
    const task = await taskAtHotl(app);
    await task.gate("first", { a: "fail" }, { input: "same", output: "same" });
    expect(await task.gate("again", { a: "pass" }, { input: "same", output: "same" })).toBe("hold due_for_review");
    await send(task, "first", "pass", judgeKey(), 2);
    expect(await task.gate("first")).toBe("block failed");
    await label(task, { again: "pass" });
    expect(await task.gate("again")).toBe("allow passed");
  });

  it("ends fail, fail, pass in review, and does not allow it", async () => {
    const task = await taskAtHotl(app);
    const same = { input: "same", output: "same" };
    await task.gate("retried", { a: "fail" }, same);
    await send(task, "retried", "fail", judgeKey(), 2);
    await send(task, "retried", "pass", judgeKey(), 3);
    const { verdicts } = await task.owner.get(`${task.path}/cases/retried`);
    expect([verdicts.at(-1).nextAction, await task.gate("retried")]).toEqual(["review", "block failed"]);

    // Sent as new cases, and as so many that the subject keeps a tally, the same attempts gain no more.
    const cases = Array.from({ length: 40 }, (_, at) => aCase(`copy-${at}`, { a: "pass" }, same));
    await task.owner.post(`${task.path}/cases`, { cases });
    expect(await task.gate("copy-39")).toBe("hold due_for_review");
    await task.gate("passed first", { a: "pass" });
    await send(task, "passed first", "fail", judgeKey(), 2);
    expect(await task.gate("passed first")).toBe("hold due_for_review");
  });

  it("ends a hold unasked when its verdict comes or a decision removes its cause, but not too late", async () => {
    const task = await taskAtHotl(app);
    const latest = async (id) => (await task.owner.get(`${task.path}/cases/${id}/gate`)).answers[0].decision;
    await task.gate("judged", {});
    await send(task, "judged", "pass");
    await runQueuedJobs(app.db, app.now);
    expect(await latest("judged")).toBe("allow");

    await task.gate("late", {});
    await task.gate("stranger late", { a: "pass" }, { worker: "w2" });
    app.advance(8);
    await send(task, "late", "pass");
    expect(await task.gate("late")).toBe("block hold_expired");
    await task.label({ passes: 30, fields: { worker: "w2" } });
    await task.gate("stranger", { a: "pass" }, { worker: "w2" });
    await task.pass({ kind: "worker", worker: "w2" });
    await runQueuedJobs(app.db, app.now);
    expect([await latest("stranger"), await latest("stranger late")]).toEqual(["allow", "block"]);
  });

  it("holds a class in which the grader is below, or people disagree", async () => {
    const task = await taskAtHotl(app);
    await task.label({ passes: 100, fails: 100 });
    await task.label({ passes: 2, fails: 3, verdicts: () => ({ a: "pass" }), fields: { class: "long" } });
    expect(await task.gate("long", { a: "pass" }, { class: "long" })).toBe("hold class_below");
    expect(await task.gate("short", { a: "pass" }, { class: "short" })).toBe("allow passed");

    const ids = Array.from({ length: 20 }, (_, at) => `tone-${at}`);
    await task.owner.post(`${task.path}/cases`, { cases: ids.map((id) => aCase(id, {}, { class: "tone" })) });
    await label(task, Object.fromEntries(ids.map((id) => [id, "pass"])));
    await putLabels(app, await app.person("reviewer"), task.name, Object.fromEntries(ids.map((id) => [id, "fail"])));
    expect(await task.gate("tone", { a: "pass" }, { class: "tone" })).toBe("hold disagreement");
  });

  it("keeps scopes apart, and treats a case with none as the lowest", async () => {
    const task = await taskAtHotl(app, { scopes: ["eu", "us"] }, { scope: "eu" });
    expect(await task.gate("eu", { a: "pass" }, { scope: "eu" })).toBe("allow passed");
    expect(await task.gate("us", { a: "pass" }, { scope: "us" })).toMatch(/^hold hitl/);
    expect(await task.gate("none", { a: "pass" })).toMatch(/^hold hitl/);
  });

  it("notices an expired calibration with no monitor, and keeps the suspension until a motion lifts it", async () => {
    const task = await taskAtHotl(app);
    app.advance(31);
    expect(await task.gate("c", { a: "fail" })).toBe("hold suspended");
    expect(await task.read()).toMatchObject({ position: "hotl", evaluators: [{}, { suspended: true }] });
    expect((await task.owner.get(`${task.path}/governance`)).evaluators[1].maturity).toBe("regression");
    await label(task, { c: "fail" });
    await task.label({ passes: 60, fails: 40 });
    expect(await task.gate("d", { a: "pass" })).toBe("hold suspended");
    await task.pass({ kind: "lift", evaluator: judgeKey() });
    expect(await task.gate("d")).toBe("allow passed");
    expect((await task.owner.get(`${task.path}/governance`)).evaluators[1].maturity).toBe("mature_volume");
  });
});

it("leaves a bundle that verifies", async () => {
  expect(await bundleFaults(await app.person("auditor"))).toEqual([]);
});
