import { expect, test } from "vitest";
import { trainRunnable } from "@/lib/server/work/training/train-runnable";
import { judgeKey } from "@/test/builders";
import { testConsole } from "@/test/console";
import { labelledReplies } from "@/test/labelled-replies";
import { byMeaning } from "@/test/model-server";
import { reply } from "@/test/replies";
import { runnerRig } from "@/test/runner";

const app = testConsole();
const { rig, work, sweep, jobContext } = runnerRig(app);

const [WORDS, CASCADE] = ["words", "cascade"].map((version) => `quality:classifier:${version}`);
const labelled = (count, options?) => labelledReplies(app, rig.owner, count, options);

/** A task whose words tell nothing and whose embeddings tell all. The mock counts 10 tokens a text, which cost $0.00001. */
async function withEmbeddings(name, count, settings = {}) {
  rig.mock.reply = byMeaning;
  const task = await labelled(count, { cases: (it) => reply(it, false) });
  const body = { url: rig.mock.url, models: [{ name: "m", inputUsd: 1 }, { name: "n" }], retries: 0, ...settings };
  const { id } = await rig.admin.post("/endpoints", { name, ...body });
  return {
    ...task,
    method: { kind: "classifier", embeddings: { endpoint: name, model: "m" } },
    change: (more) => rig.admin.put(`/endpoints/${id}`, { ...body, ...more }),
    spent: async () => (await rig.admin.get("/endpoints")).endpoints.find((it) => it.id === id).spentUsd,
  };
}
const refusing = (word, status) => (seen) =>
  seen.user.includes(word) ? { status, body: { error: { message: "No, not that." } } } : byMeaning(seen);

test("a classifier on embeddings learns what words cannot, pays in batches, and errs where it gets none", async () => {
  const task = await withEmbeddings("meaning", 300);
  const { owner, method } = task;
  const draft = await task.train("words", method);
  const { report } = await owner.get(`${draft.at}/training`);
  expect(report).toMatchObject({ crossValidated: { tpr: 1, tnr: 1 }, embeddings: { refused: 0, unread: 0 } });
  expect(report.embeddings.without.auc).toBeLessThan(0.65);
  expect(report.embeddings.costUsd).toBeCloseTo(await task.spent(), 10);
  expect(rig.mock.requests).toHaveLength(1 + Math.ceil(report.embeddings.cases / 31));
  expect(new Set(rig.mock.requests.map((it) => it.path))).toEqual(new Set(["/v1/embeddings"]));
  const digestOn = async (version, model) =>
    (await task.train(version, { ...method, embeddings: { ...method.embeddings, model } })).configDigest;
  expect(await digestOn("again", "m")).toBe(draft.configDigest);
  expect(await digestOn("other", "n")).not.toBe(draft.configDigest);
  expect((await owner.get(`${draft.at}/estimate?over=gold`)).costUsd).toBeCloseTo(0.003, 3);
  await owner.post(`${draft.at}/registration`, {});
  await work();

  rig.mock.reply = refusing("POISON", 400);
  const [before, outputs] = [await task.spent(), ["zq3000", "zq3001", "POISON", " ", `zq3 ${"😀".repeat(9_000)}`]];
  await task.send(outputs.map((output, at) => ({ id: `n${at}`, input: "Private question", output })));
  await sweep();
  const verdicts = await Promise.all(outputs.map((_, at) => task.verdict(`n${at}`, WORDS)));
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["fail", "pass", "error", "pass", "fail"]);
  expect([verdicts[0].reason, verdicts[2].reason]).toEqual([
    expect.stringMatching(/^Toward a fail: its meaning/),
    "meaning answered 400: No, not that.",
  ]);
  // The refusal also cost the sample's call, which shows that it was that case's own.
  expect(verdicts.reduce((sum, it) => sum + it.costUsd, 0.00002)).toBeCloseTo((await task.spent()) - before, 10);
  const sent = rig.mock.requests.flatMap(({ body }) => body.input);
  expect(Math.max(...sent.map((text) => Buffer.byteLength(text)))).toBe(8_000);
  expect(sent.filter((text) => !text.trim() || text.includes("Private"))).toEqual([]);

  const calls = rig.mock.requests.length;
  await owner.get(`${draft.at}/unsure`);
  expect(rig.mock.requests).toHaveLength(calls);

  const items = (change) => (seen) => ({ body: { data: change(byMeaning(seen).body.data) } });
  const spoiled = {
    short: (data) => data.slice(1),
    twice: (data) => data.map((it) => ({ ...it, index: 0 })),
    zeros: (data) => data.map((it) => ({ ...it, embedding: [0, 0, 0] })),
    nulls: (data) => data.map((it) => ({ ...it, embedding: [1, null, 1] })),
    ragged: (data) => data.map((it) => ({ ...it, embedding: it.embedding.slice(it.index) })),
    // As Gemini answers.
    noFirstIndex: (data) => data.map((it) => ({ ...it, index: it.index || undefined })),
    swapped: (data) => data.map((it) => ({ ...it, embedding: it.embedding.toReversed() })),
  };
  const given = [];
  for (const [id, change] of Object.entries(spoiled)) {
    rig.mock.reply = items(change);
    await task.send([{ id, input: "Help", output: "zq3" }]);
    await sweep();
    given.push((await task.verdict(id, WORDS))?.verdict);
  }
  expect(given).toEqual([...Array(5).fill("error"), "fail", undefined]);
  expect((await owner.get(draft.at)).problem).toContain("another model's embeddings");
  await owner.patch(draft.at, { paused: true });
});

test("training on embeddings stops at the cap, an outage or a cancel, and goes past one refused text", async () => {
  const task = await withEmbeddings("shaky", 300, { monthlyCapUsd: 0.002, concurrency: 1 });
  const { owner, path, method } = task;
  const unknown = { ...method, embeddings: { endpoint: "shaky", model: "x" } };
  const { error } = await owner.try.post(`${path}/runnables`, { property: "quality", version: "x", method: unknown });
  expect(error.code).toBe("unknown_model");
  const { id, at, training } = await task.train("words", method);
  expect(training.problem).toContain("no room left under its cap");
  expect(await task.spent()).toBeLessThanOrEqual(0.002);
  await task.change({ monthlyCapUsd: 1 });
  async function again(reply) {
    [rig.mock.reply, rig.mock.requests.length] = [reply, 0];
    await owner.post(`${at}/training`, {});
    await work();
    return (await owner.get(at)).training;
  }

  const { problem } = await again(refusing("Ticket", 500));
  expect(problem).toContain("20 calls in a row failed. shaky does embed a short sentence.");
  // What an endpoint says of a case may quote it, and nothing erases a training's problem.
  expect(problem).not.toContain("not that");
  expect(rig.mock.requests.length).toBeLessThan(26);
  const cancelling = async (seen) => (await owner.delete(`${at}/training`), byMeaning(seen));
  expect((await again(cancelling)).problem).toBe("Training was cancelled.");
  expect(rig.mock.requests).toHaveLength(2);

  await owner.post(`${at}/training`, {});
  const killer = new AbortController();
  rig.mock.reply = (seen) => (seen.user.includes("Ticket") ? (killer.abort(), { stall: true }) : byMeaning(seen));
  await expect(trainRunnable.run(jobContext(killer.signal), { runnableId: id, round: 4 })).rejects.toThrow();
  rig.mock.reply = refusing("0.", 413);
  await work();
  const { report } = await owner.get(`${at}/training`);
  expect(report).toMatchObject({ crossValidated: { tpr: 1, tnr: 1 } });
  expect(report.embeddings.refused).toBeGreaterThan(5);
  expect(report.passes + report.fails + report.leftOut + report.embeddings.refused).toBe(300);
});

test("a cascade waits for the job of a classifier on embeddings, and the gate makes no call", async () => {
  const task = await withEmbeddings("first", 900);
  await task.trust();
  await task.register("words", task.method);
  await task.register("cascade", { kind: "cascade", first: WORDS, then: judgeKey() });
  const { id } = await task.pass({ kind: "succession", candidate: CASCADE });
  expect((await task.owner.get(`/motions/${id}`)).evidence.facts.saving.usdAMonth).toBeCloseTo(17.99, 2);
  await work();
  const calls = rig.mock.requests.length;
  await task.send([reply(3000, false)]);
  expect([await task.gate("r3000"), rig.mock.requests.length]).toEqual(["hold", calls]);
  await work();
  expect(await task.gate("r3000")).toBe("block");
  const costUsd = expect.closeTo(0.00002, 10);
  expect(await task.verdict("r3000", CASCADE)).toMatchObject({ verdict: "fail", decidedBy: WORDS, costUsd });
});
