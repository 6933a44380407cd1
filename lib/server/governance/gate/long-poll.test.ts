import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Subscription } from "@/lib/server/platform/wake-ups/subscription";
import { aCase, judgeKey, putLabels } from "@/test/builders";
import { testConsole } from "@/test/console";
import { testServerUrl } from "@/test/database";
import { EXACT, exact, governedTask, person } from "@/test/governance";
import { askGate } from "./ask-gate";

const app = testConsole();

const label = (task, verdicts) => putLabels(app, task.owner, task.name, verdicts);
const send = (task, id, verdict, evaluator = judgeKey(), attempt = 1) =>
  task.owner.post(`${task.path}/verdicts`, { verdicts: [{ case: id, evaluator, verdict, attempt }] });

describe("a long poll", () => {
  /** Holds a case, and returns once a poll of it sleeps. No job runs here, so only a wake-up ends it before its time. */
  async function sleepingPoll(task, id, { isNew = false } = {}) {
    const gate = `${task.path}/cases/${encodeURIComponent(id)}/gate`;
    if (!isNew) {
      await task.owner.post(gate);
      app.advance(0.001);
    }
    const waits = vi.spyOn(Subscription.prototype, "wait");
    onTestFinished(() => waits.mockRestore());
    const before = waits.mock.calls.length;
    const answer = task.owner.try.post(`${gate}?wait=60`);
    await vi.waitFor(() => expect(waits.mock.calls.length).toBeGreaterThan(before), { timeout: 20_000 });
    const ending = answer.then(({ body, status }) =>
      body.decision ? `${body.decision} ${body.reasons[0].code}` : status,
    );
    return { ending, sleeps: () => waits.mock.calls.length - before };
  }
  async function heldTask(ids, options?) {
    const task = await governedTask(app, options);
    await task.owner.post(`${task.path}/cases`, { cases: ids.map((id) => aCase(id)) });
    return task;
  }

  it("is woken by its own case's label or verdict, and by no other's", async () => {
    const task = await heldTask(["é 1:2", "other", "checked"], { evaluators: [person, exact] });
    await task.gate("other");
    const labelled = await sleepingPoll(task, "é 1:2");
    await label(task, { other: "fail" });
    expect(await task.gate("other")).toBe("block person_failed");
    await label(task, { "é 1:2": "fail" });
    expect([await labelled.ending, labelled.sleeps()]).toEqual(["block person_failed", 1]);
    const checked = await sleepingPoll(task, "checked");
    await send(task, "checked", "fail", EXACT);
    expect(await checked.ending).toBe("block failed");
  });

  it("ends when its hold runs out, by its own clock or another request's", async () => {
    const task = await heldTask(["timed", "noticed"]);
    const { expiresAt } = await task.ask("timed");
    const noticed = await sleepingPoll(task, "noticed");
    app.now = new Date(Date.parse(expiresAt) - 700);
    expect((await task.owner.post(`${task.path}/cases/timed/gate?wait=60`)).reasons[0].code).toBe("hold_expired");
    app.advance(0.01);
    await task.gate("noticed");
    expect(await noticed.ending).toBe("block hold_expired");
  });

  it("is woken by a change to its task", async () => {
    const task = await heldTask(["c"]);
    const { ending } = await sleepingPoll(task, "c");
    await task.owner.post(`${task.path}/demotions`, { reason: "Stop" });
    expect(await ending).toBe("hold manual");
  });

  it("is woken when a class is no longer a cause to hold, and not each time that statuses are stored", async () => {
    const task = await heldTask([]);
    const { id: evaluatorId, taskId } = await app.db.orm.evaluator.findFirst({ where: { task: { name: task.name } } });
    const subscription = new Subscription([`${taskId}`]);
    onTestFinished(() => subscription.close());
    const store = (status) =>
      app.db.transaction(async (tx) => {
        await tx.orm.standing.deleteMany({ where: { evaluatorId } });
        await tx.orm.standing.create({ data: { evaluatorId, class: "refund", status } });
      });
    for (const status of ["below", "below"]) await store(status);
    const data = { taskId, class: "refund", property: "quality", overlapped: 50, differed: 30, persistent: true };
    await app.db.orm.disagreement.create({ data });
    expect(await subscription.wait(100)).toBe("timeout");
    await store("meets");
    expect(await subscription.wait(20_000)).toBe("woken");
    await app.db.orm.disagreement.updateMany({ where: { taskId }, data: { persistent: false } });
    expect(await subscription.wait(20_000)).toBe("woken");
  });

  it("misses no label that comes while the connection that listens is lost", async () => {
    const task = await heldTask(["c"]);
    const { ending } = await sleepingPoll(task, "c");
    if (testServerUrl) {
      const cut = await app.db.query`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE datname = current_database() AND query IN ('LISTEN wake_up', 'SELECT')`;
      expect(cut.length).toBeGreaterThan(0);
    } else (await app.database.pool.connect()).release(true);
    await label(task, { c: "pass" });
    expect(await ending).toBe("allow person_passed");
  });

  it.runIf(testServerUrl)("misses no label that was being written while its hold opened", async () => {
    const task = await heldTask(["c"]);
    const { transaction } = app.db;
    let commit;
    vi.spyOn(app.db, "transaction").mockImplementationOnce((work) =>
      transaction(async (tx) => {
        const result = await work(tx);
        await new Promise((resolve) => (commit = resolve));
        return result;
      }),
    );
    const labelling = label(task, { c: "pass" });
    await vi.waitFor(() => expect(commit).toBeDefined(), { timeout: 20_000 });
    const { ending, sleeps } = await sleepingPoll(task, "c", { isNew: true });
    await vi.waitFor(() => expect(sleeps()).toBeGreaterThan(2), { timeout: 20_000 });
    commit();
    await labelling;
    expect(await ending).toBe("allow person_passed");
  });

  it("ends when its caller leaves", async () => {
    const task = await heldTask(["c"]);
    const context = { ...app.context(), signal: AbortSignal.timeout(200) };
    const waits = vi.spyOn(Subscription.prototype, "wait");
    onTestFinished(() => waits.mockRestore());
    expect((await askGate(context, { task: task.name, id: "c", wait: 60 })).decision).toBe("hold");
    expect(waits).toHaveLastResolvedWith("cancelled");
  });
});
