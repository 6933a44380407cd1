import { expect, test } from "vitest";
import { CHAT, REFUNDS, REPLIES, SUMMARIES } from "@/lib/rules/demo-tasks";
import { testConsole } from "@/test/console";
import { JUDGES } from "./simulation/stage";

const app = testConsole();

test("the demo tells its stories, says that it is simulated, and leaves the lists when hidden", async () => {
  const owner = await app.person("owner");
  await Promise.all([owner.post("/demo"), owner.post("/demo")]);

  const { tasks } = await owner.get("/home");
  expect(tasks.map(({ simulated }) => simulated)).not.toContain(false);
  const status = (task, key) =>
    tasks.find((it) => it.task === task).graders.find((it) => !key || it.key === key).status;
  expect([status(REPLIES, JUDGES.first), status(REPLIES, JUDGES.second), status(SUMMARIES)]).toEqual([
    "below",
    "meets",
    "stale",
  ]);
  expect((await owner.get(`/tasks/${REPLIES}/alerts`)).alerts).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: "drift", evaluator: JUDGES.first }),
      expect.objectContaining({ kind: "abstention", evaluator: JUDGES.classifier, class: "billing" }),
    ]),
  );
  const { items } = await owner.get("/inbox");
  expect(items.length).toBeLessThanOrEqual(6);
  expect(items.filter(({ title }) => title.startsWith("Reply quality judge v1"))).toMatchObject([
    { kind: "alert.drift", message: expect.stringMatching(/below the bar in the class.* It is suspended/) },
  ]);
  const { workers } = await owner.get(`/tasks/${SUMMARIES}/workers`);
  expect(workers.map((it) => `${it.worker} ${it.source}`)).toEqual([
    "summariser-b judge",
    "summariser-a2 labels",
    "summariser-a labels",
  ]);
  const { result } = await owner.get(`/tasks/${SUMMARIES}/workers/comparison?a=summariser-a2&b=summariser-a`);
  expect(result).toBe("better");
  expect((await owner.get("/ledger/verify")).ok).toBe(true);

  await owner.delete("/demo");
  expect((await owner.get("/tasks")).tasks).toEqual([]);
  expect((await owner.get("/alerts")).alerts).toEqual([]);
  await owner.post("/demo");
  expect((await owner.get("/home")).tasks).toEqual(tasks);
});

test("whoever looks at the demo can approve the handoff that follows the first judge's suspension", async () => {
  const visitor = await app.person(["owner", "governor"]);
  await visitor.post("/demo");
  const before = await visitor.get(`/tasks/${REPLIES}/governance`);
  expect(before.lineage.map(({ type }) => type)).toEqual(["grader.suspended", "position.changed", "authority.granted"]);
  expect(before.gate.waiting).toBeGreaterThan(0);

  const { motions } = await visitor.get(`/motions?task=${REPLIES}`);
  expect(motions.map(({ status }) => status)).toEqual(["open", "rejected", "approved", "approved"]);
  const { id, evidenceSha256 } = await visitor.get(`/motions/${motions[0].id}`);
  await visitor.post(`/motions/${id}/votes`, { decision: "approve", evidenceSha256, reason: "It is better" });
  const { evaluators } = await visitor.get(`/tasks/${REPLIES}/governance`);
  expect(evaluators.find(({ key }) => key === JUDGES.second).authority).toBe("blocking");
});

test("the refund agent's next version does better on average, and fails on a returning regression", async () => {
  const visitor = await app.person("owner");
  await visitor.post("/demo");
  const report = await visitor.get(`/tasks/${REFUNDS}/suites/release/result?worker=agent-v2`);
  expect(report).toMatchObject({ decision: "fail", previous: { decision: "pass", broke: ["asks-twice"] } });
  expect(report.checks.map(({ message }) => message).join()).toContain("People cleared 1 false alarm.");
  expect(report.passRate).toBeGreaterThan(report.previous.passRate);
  const { verdicts } = await visitor.get(`/tasks/${REFUNDS}/cases/refund-unproven`);
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["insufficient-evidence", "pass"]);
});

test("a cascade is ready to take the live chat over from its dear judge", async () => {
  const visitor = await app.person("owner");
  await visitor.post("/demo");
  const proposal = { kind: "succession", candidate: "chat_quality:classifier:cascade-1" };
  const { checks } = await visitor.post(`/tasks/${CHAT}/motions/preview`, proposal);
  expect(checks.filter(({ ok }) => !ok)).toEqual([]);
  const [cascade] = (await visitor.get(`/tasks/${CHAT}/runnables`)).runnables;
  expect((await visitor.get(`/tasks/${CHAT}/runnables/${cascade.id}/training`)).saving.usdAMonth).toBeGreaterThan(20);
});
