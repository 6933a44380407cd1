import { expect, test } from "vitest";
import { sha256 } from "@/lib/common/digest";
import { readExamples } from "@/lib/server/work/training/read-examples";
import { trainRunnable } from "@/lib/server/work/training/train-runnable";
import { judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { bundleFaults, governedTask } from "@/test/governance";
import { reply } from "@/test/replies";
import { labelledReplies, numbers, truthOf, unjudged, verdictOn } from "@/test/labelled-replies";
import { runnerRig } from "@/test/runner";

const app = testConsole();
const { rig, work, sweep, jobContext } = runnerRig(app);

const [WORDS, CASCADE] = ["words", "cascade"].map((version) => `quality:classifier:${version}`);
const CLASSIFIER = { kind: "classifier" };
const labelled = (count, options?) => labelledReplies(app, rig.owner, count, options);

test("a classifier is trained, digested, measured on what it never saw, and forgets erased text", async () => {
  const task = await labelled(300);
  const { owner, path } = task;
  expect(await task.offers()).toEqual(["train"]);
  const draft = await task.register("words", CLASSIFIER);
  expect(draft.training).toEqual({ status: "done", progress: 1, problem: null, decidedShare: null });
  expect((await task.train("again", CLASSIFIER)).configDigest).toBe(draft.configDigest);
  const { file } = await app.db.orm.classifierModel.findUnique({ where: { runnableId: draft.id } });
  expect([sha256(file), await owner.get(`${draft.at}/weights`)]).toEqual([draft.configDigest, JSON.parse(file)]);

  const { report, learned } = await owner.get(`${draft.at}/training`);
  expect(report.passes + report.fails + report.leftOut).toBe(300);
  expect(learned.towardFail.map(({ name }) => name)).toContain("sorry");
  const judge = (await owner.get(`${path}/calibration`)).evaluators.find(({ key }) => key === WORDS);
  const counted = Object.values(judge.counts).flatMap(Object.values);
  expect(counted.reduce((a, b) => a + b)).toBe(report.leftOut);
  expect(await task.verdict("r3", WORDS)).toMatchObject({
    verdict: "fail",
    costUsd: 0,
    reason: expect.stringMatching(/^Toward a fail: “/),
  });

  await task.send(numbers(100, 300).map(unjudged));
  const { cases } = await owner.get(`${draft.at}/unsure`);
  expect(cases.slice(0, 3).map(({ id }) => Number(id.slice(1)) % 5)).toEqual([0, 0, 0]);

  await rig.admin.post(`${path}/erasures`, { cases: numbers(300).map((it) => `r${it}`), reason: "They asked" });
  expect(JSON.stringify(await owner.get(`${draft.at}/training`)) + file).not.toMatch(/sorry|zq\d/i);
  expect((await task.train("erased", CLASSIFIER)).training.problem).toMatch(/text of \d+ labelled cases was erased/);
  await owner.post(`${path}/deletion`, { reason: "Done with it" });
  await work();
  expect(await app.db.orm.trainingScore.count({ where: { runnableId: draft.id } })).toBe(0);
  expect(await app.db.orm.classifierModel.count({ where: { runnableId: draft.id } })).toBe(0);
});

test.each([
  ["too few labels", 12, {}, /at least 10 passes and 10 fails of quality, and has \d/],
  ["one class only", 60, { gold: () => "pass" }, /and 0 fails.*Label cases that fail/],
  ["one group only", 60, { cases: (it) => ({ ...unjudged(it), group: "g" }) }, /each in 5 groups.*are one group/],
  ["words that tell nothing", 150, { cases: (it) => reply(it, false) }, /^Words cannot tell the answer/],
])("with %s it says what is needed, and cannot be registered", async (_, count, options, problem) => {
  const task = await labelled(count, options);
  const { training, at } = await task.train("words", CLASSIFIER);
  expect(training).toMatchObject({ status: "failed", problem: expect.stringMatching(problem) });
  expect((await task.owner.try.post(`${at}/registration`, {})).error.code).toBe("not_trained");
});

test("no cascade is offered where the classifier alone is as good as the judge", async () => {
  const task = await labelled(220, { cases: (it) => ({ ...unjudged(it), output: `It is a ${truthOf(it)}` }) });
  await task.register("words", CLASSIFIER);
  expect(await task.offers()).toEqual([]);
});

test("long cases are read for training a few at a time, each with its own label", async () => {
  const { owner, path } = await governedTask(app, {}, { owner: rig.owner });
  for (const it of numbers(12))
    await owner.post(`${path}/cases`, { cases: [{ id: `long${it}`, input: it, output: "a".repeat(900_000) }] });
  const rows = await app.db.orm.case.findMany({
    where: { externalId: { startsWith: "long" } },
    orderBy: { id: "desc" },
  });
  const [cases, pages] = [rows.map(({ id, externalId }) => ({ id, group: externalId, pass: true })), []];
  for await (const page of readExamples(app.db, cases))
    pages.push(page.map(({ group, text }) => group === `long${text.input}`));
  expect(pages).toEqual([Array(10).fill(true), [true, true]]);
  await expect(readExamples(app.db, [{ id: 0 }, ...cases]).next()).rejects.toThrow("erased during training");
});

test("a training that is killed runs again, and one that is cancelled stores nothing", async () => {
  const { owner, path } = await labelled(120);
  const { id, training } = await owner.post(`${path}/runnables`, {
    property: "quality",
    version: "w",
    method: CLASSIFIER,
  });
  const at = `${path}/runnables/${id}`;
  await expect(trainRunnable.run(jobContext(AbortSignal.abort()), { runnableId: id, round: 1 })).rejects.toThrow();
  expect([training.status, (await owner.get(at)).training.status]).toEqual(["running", "running"]);

  const running = trainRunnable.run(jobContext(), { runnableId: id, round: 1 });
  await owner.delete(`${at}/training`);
  await running;
  expect((await owner.get(at)).training).toMatchObject({ status: "failed", problem: "Training was cancelled." });
  expect((await owner.try.get(`${at}/weights`)).status).toBe(409);
  await owner.post(`${at}/training`, {});
  await work();
  expect((await owner.get(at)).training.status).toBe("done");
});

test("a cascade takes over from a judge that runs elsewhere, answers the gate at once, and falls back to it", async () => {
  const task = await labelled(900);
  const { owner, path } = task;
  await task.trust();
  await task.register("words", CLASSIFIER);
  expect(await task.offers()).toEqual(["cascade"]);
  const method = { kind: "cascade", first: WORDS, then: judgeKey() };
  const wrong = await owner.try.post(`${path}/runnables`, {
    property: "quality",
    version: "x",
    method: { ...method, first: "a:classifier:b" },
  });
  expect(wrong.error.code).toBe("unknown_evaluator");

  const draft = await task.train("cascade", method);
  expect(draft.training.decidedShare).toBeGreaterThan(0.7);
  // The vague fifth of the cases scores between these.
  await owner.post(`${draft.at}/training`, { band: { failBelow: 0.05, passAbove: 0.95 } });
  await work();
  const moved = await owner.get(draft.at);
  expect([moved.training.decidedShare, moved.configDigest === draft.configDigest]).toEqual([
    expect.closeTo(0.8, 1),
    false,
  ]);
  await owner.post(`${draft.at}/registration`, {});
  await work();

  const { id } = await task.pass({ kind: "succession", candidate: CASCADE });
  const { saving } = (await owner.get(`/motions/${id}`)).evidence.facts;
  const { decidedShare } = moved.training;
  expect(saving).toEqual({
    decidedShare,
    against: judgeKey(),
    casesAMonth: 900,
    usdAMonth: expect.closeTo(18 * decidedShare),
  });

  // No job runs from here until the sweep.
  await task.send([1002, 1005].map(unjudged));
  expect([await task.gate("r1002"), await task.gate("r1005")]).toEqual(["block", "hold"]);
  expect(await task.verdict("r1002", CASCADE)).toMatchObject({ decidedBy: WORDS, costUsd: 0 });
  const waiting = async () => (await owner.get(`${path}/evaluators/${judgeKey()}/waiting`)).cases;
  const answer = (given) =>
    owner.post(`${path}/verdicts`, { verdicts: [{ case: "r1005", ...verdictOn(1005), ...given }] });
  await answer({ verdict: "error" });
  expect([await waiting(), (await task.verdict("r1005", CASCADE)).verdict]).toEqual([
    [{ id: "r1005", why: "passed_on" }],
    "error",
  ]);
  expect((await task.verdict("r1005", CASCADE)).costUsd).toBeNull();
  await answer({ attempt: 2 });
  expect(await task.verdict("r1005", CASCADE)).toMatchObject({ verdict: "fail", decidedBy: judgeKey(), costUsd: 0.04 });
  expect([await waiting(), await task.gate("r1005")]).toEqual([[], "block"]);

  const alerts = async () => (
    await task.monitor(),
    (await owner.get(`${path}/alerts`)).alerts.filter(({ kind }) => kind === "passed_on")
  );
  expect(await alerts()).toEqual([]);
  await task.send(numbers(60, 300).map((it) => unjudged(it * 5)));
  await sweep();
  expect(await alerts()).toMatchObject([{ evaluator: CASCADE, title: expect.stringContaining("passes on more") }]);

  const fallback = await owner.post(`${path}/fallbacks`, { evaluator: CASCADE, reason: "The work has changed" });
  expect(fallback.restored).toBe(judgeKey());
  expect(await bundleFaults(owner)).toEqual([]);
});

test("our own LLM judge behind a cascade is called once for each case that is passed on, and for no other", async () => {
  const task = await labelled(150, { cases: (it) => marked(it) });
  const { owner, path } = task;
  function marked(number) {
    const it = unjudged(number);
    return truthOf(number) === "fail" ? { ...it, input: `${it.input} WRONG` } : it;
  }
  const models = [{ name: "m", inputUsd: 1, outputUsd: 10 }];
  await rig.admin.post("/endpoints", { name: "dear", url: rig.mock.url, models });
  await task.register("dear", { kind: "judge", endpoint: "dear", model: "m", prompt: "Is it right?", maxTokens: 100 });
  await sweep();
  // A judge that scores how likely a failure is, with the vague cases in the middle.
  await owner.post(`${path}/evaluators`, {
    ...task.declaration.evaluators.find((it) => it.version === "a"),
    version: "risk",
  });
  const risk = (it) => ({
    evaluator: judgeKey("risk"),
    verdict: "pass",
    costUsd: 0.0001,
    score: it % 5 ? Number(truthOf(it) === "fail") : 0.5,
  });
  await owner.post(`${path}/verdicts`, { verdicts: numbers(150).map((it) => ({ case: `r${it}`, ...risk(it) })) });
  const { method } = await task.register("cascade", {
    kind: "cascade",
    first: judgeKey("risk"),
    then: judgeKey("dear"),
  });
  expect(method.band).toEqual({ failBelow: -0.75, passAbove: -0.25, reversed: true });

  const before = rig.mock.requests.length;
  await task.send(numbers(20, 200).map(marked));
  await sweep();
  await owner.post(`${path}/verdicts`, { verdicts: numbers(20, 200).map((it) => ({ case: `r${it}`, ...risk(it) })) });
  await sweep();
  expect(rig.mock.requests.length - before).toBe(4);
  expect(await task.verdict("r210", CASCADE)).toMatchObject({
    verdict: "fail",
    decidedBy: judgeKey("dear"),
    costUsd: expect.closeTo(0.0021, 8),
  });
  expect(await task.verdict("r201", CASCADE)).toMatchObject({
    verdict: "fail",
    decidedBy: judgeKey("risk"),
    costUsd: 0.0001,
  });
});

test("a blocking exact check answers the gate before any job has run", async () => {
  const { owner, path } = await governedTask(app, {}, { owner: rig.owner });
  const method = { kind: "deny-list", values: ["Sorry"] };
  const { id } = await owner.post(`${path}/runnables`, { property: "polite", version: "1", method });
  await owner.post(`${path}/runnables/${id}/registration`, { authority: "blocking" });
  await owner.post(`${path}/cases`, { cases: [{ id: "a", input: "Help", output: "Sorry" }] });
  const asked = await Promise.all([1, 2].map(() => owner.post(`${path}/cases/a/gate`, {})));
  expect(asked.map(({ decision }) => decision)).toEqual(["block", "block"]);
  await work();
  expect((await owner.get(`${path}/cases/a`)).verdicts).toHaveLength(1);
});
