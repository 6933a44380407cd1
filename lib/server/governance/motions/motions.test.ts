import { afterEach, describe, expect, it, vi } from "vitest";
import { sha256 } from "@/lib/common/digest";
import { judge, judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, governedTask } from "@/test/governance";

const app = testConsole();
afterEach(() => vi.unstubAllEnvs());

const succession = (version = "a") => ({ kind: "succession", candidate: judgeKey(version) });
const enough = { passes: 60, fails: 40 };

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
        message: expect.stringMatching(/Between \d+ and [\d,]+ more labels.*Every case has been drawn/),
        step: { href: `/import?task=${task.name}` },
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
    await expect(app.db.orm.motionEvidence.deleteMany()).rejects.toThrow(/append-only/);
  });

  it("is named by the preview of the same change, for as long as it is open", async () => {
    const task = await governedTask(app, { judges: ["a", "b"] });
    await task.label(enough);
    const twinOf = async (proposal) => (await task.owner.post(`${task.path}/motions/preview`, proposal)).openMotion;
    const { id } = (await task.propose(succession())).body;
    expect([await twinOf(succession()), await twinOf(succession("b"))]).toEqual([id, null]);

    await task.owner.post(`/motions/${id}/withdrawal`, { reason: "Too early" });
    expect(await twinOf(succession())).toBeNull();
    await task.propose(succession());
    await task.owner.patch(`${task.path}/policy`, { minLabels: 31 });
    expect(await twinOf(succession())).toBeNull();
    await task.trust();

    // The change counts, and not the summary or how the request put it.
    const rubric = (text) => ({ kind: "rubric", rubric: { ref: "r", criteria: [{ id: "c", text, required: true }] } });
    const policy = (fields) => ({ kind: "policy", policy: { margin: 0.1, ...fields } });
    const [ofRubric, ofPolicy] = [(await task.propose(rubric("x"))).body.id, (await task.propose(policy())).body.id];
    const twins = await Promise.all(
      [rubric("y"), rubric("x"), policy({ quorum: 1 }), policy({ minTpr: 0.7 })].map(twinOf),
    );
    expect(twins).toEqual([null, ofRubric, ofPolicy, null]);
  });

  it("names the rivals that its approval would close, and is named by them afterwards", async () => {
    const { task, motion } = await openSuccession({ judges: ["a", "b"] });
    const rival = (await task.propose(succession("b"))).body;
    const read = ({ id }) => task.owner.get(`/motions/${id}`);
    expect((await read(motion)).rivals).toEqual([{ id: rival.id, summary: expect.stringContaining("judge b") }]);
    await task.vote(motion);
    expect(await read(rival)).toMatchObject({
      status: "stale",
      closedBecause: `Motion ${motion.id} took effect first, and changed the task's declaration.`,
      rivals: [],
    });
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
    await app.db.orm.user.update({ where: { id: task.governor.id }, data: { roles: ["auditor"] } });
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
    await app.db.execute`CREATE TRIGGER crash BEFORE INSERT ON declarations EXECUTE FUNCTION refuse_change()`;
    const { status } = await task.vote(motion);
    await app.db.execute`DROP TRIGGER crash ON declarations`;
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
    expect((await task.authorities()).a).toBe("advisory");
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
    expect((await task.authorities()).a).toBe("advisory");
  });
});

it("leaves a ledger and a bundle that verify", async () => {
  const auditor = await app.person("auditor");
  expect((await auditor.get("/ledger/verify")).faults).toEqual([]);
  expect(await bundleFaults(auditor)).toEqual([]);
});
