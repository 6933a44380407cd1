import { expect, onTestFinished, test, vi } from "vitest";
import { digestOf } from "@/lib/common/digest";
import { replySchema } from "@/lib/rules/runner/judge-reply";
import { newEndpointSchema } from "@/lib/schemas/endpoint";
import { askModel } from "@/lib/server/work/endpoints/ask-model";
import { aCase } from "@/test/builders";
import { testConsole } from "@/test/console";
import { byKeyword, byMeaning, completion, startProxy } from "@/test/model-server";
import { many, runnerRig } from "@/test/runner";
import { runEvaluator } from "./run-evaluator";

const app = testConsole();
const { rig, jobContext, work, sweep, setUp } = runnerRig(app);

const FAIL = '{"reason": "It is wrong.", "verdict": "fail"}';
const refusal = (status, error, headers) => ({ status, headers, body: { error } });
const using = (usage, more) => ({ body: { ...completion(FAIL).body, usage, ...more } });
const spent = async ({ id }) => (await rig.admin.get("/endpoints")).endpoints.find((it) => it.id === id).spentUsd;
const verdicts = async (stored) => (await stored()).map((it) => it.verdict).sort();

/** A registered judge that is paused when the test ends, so that later sweeps leave it alone. */
async function judging(reply, settings = {}) {
  const judge = await setUp({ register: {}, ...settings });
  rig.mock.reply = reply;
  onTestFinished(() => rig.owner.patch(judge.at, { paused: true }));
  const problem = async () => (await rig.owner.get(judge.at)).problem;
  return { ...judge, problem, test: () => rig.admin.post(`/endpoints/${judge.endpoint.id}/test`) };
}

test("Test passes a model that only embeds, and not one that embeds but judges badly", async () => {
  const refused = refusal(400, { message: "This model does not support chat" });
  const embedding = (chat) => (seen) => (seen.path.endsWith("/embeddings") ? byMeaning(seen) : chat);
  const { test, change } = await judging(embedding(refused));
  expect(await test()).toEqual({
    ok: true,
    message: expect.stringMatching(/of 3 numbers.*not an LLM judge.*support chat/),
  });
  rig.mock.reply = embedding(completion("ready"));
  expect(await test()).toMatchObject({ ok: false });
  rig.mock.reply = () => refused;
  expect(await test()).toEqual({ ok: false, message: expect.stringContaining("does not support chat") });

  rig.mock.reply = embedding(refused);
  rig.mock.requests.length = 0;
  const { models } = await change({});
  await change({ models: [{ name: "text-embedding-3-small" }, ...models] });
  expect(await test()).toMatchObject({ ok: true });
  expect(rig.mock.requests.map(({ path }) => path)).toEqual(["/v1/embeddings"]);
});

test("a verdict is read from a fence, after reasoning and among parts, and Test asks as a judge does", async () => {
  const thinking = { type: "thinking", thinking: [{ type: "text", text: '{"reason": "", "verdict": "pass"}' }] };
  const replies = [
    completion(`Here it is:\n\`\`\`json\n${FAIL}\n\`\`\``),
    completion(`<think>{"reason": "At first", "verdict": "pass"}</think>\n${FAIL}`),
    completion("", { message: { content: [thinking, { type: "text", text: FAIL }] } }),
  ];
  const judge = await judging(() => replies.pop() ?? completion("ready"));
  await judge.send(many(3));
  await work();
  expect(await verdicts(judge.stored)).toEqual(["fail", "fail", "fail"]);
  expect(await judge.test()).toEqual({ ok: false, message: expect.stringContaining("is not JSON") });
  expect(rig.mock.requests[3].body.response_format).toEqual(rig.mock.requests[0].body.response_format);
  expect(await spent(judge.endpoint)).toBeCloseTo(0.008, 9);
});

const providerSaid = { code: 400, message: "Provider returned error", metadata: { raw: "No such field: top_z" } };
test.each([
  ["OpenRouter's 402", refusal(402, { code: 402, message: "Insufficient credits" }), "402: Insufficient credits"],
  ["OpenRouter's provider", refusal(400, providerSaid), "No such field: top_z"],
  ["OpenRouter's error in a 200", refusal(200, { code: 402, message: "Key limit" }), "402: Key limit"],
  ["OpenAI's quota", refusal(429, { code: "insufficient_quota", message: "Over quota" }), "Over quota"],
  ["OpenAI's parameter", refusal(400, { code: "unsupported_value", message: "No temperature" }), "No temperature"],
  ["Anthropic's credit", refusal(400, { message: "Your credit balance is too low" }), "credit balance"],
  ["Gemini's list", { status: 400, body: [{ error: { code: 400, message: "Bad key" } }] }, "400: Bad key"],
  ["a day's Retry-After", refusal(503, { message: "Later" }, { "retry-after": "86400" }), "1,440 minutes"],
  ["a redirect", { status: 307, headers: { location: "/elsewhere" }, body: "" }, "a redirect"],
])("%s gives no verdict, but a reason, an alert and one probe a minute", async (name, reply, says) => {
  const { send, stored, problem, path, id } = await judging(() => reply, { endpoint: { retries: 3 } });
  const alerts = async () => {
    await rig.owner.post(`${path}/monitor`);
    return (await rig.owner.get(`${path}/alerts`)).alerts.filter(({ kind }) => kind === "stopped");
  };
  await send(many(15));
  await sweep();
  expect([await stored(), await problem()]).toEqual([[], expect.stringContaining(says)]);
  expect(await alerts()).toMatchObject([
    { message: expect.stringContaining(says), nextStep: { href: `${path}/evaluators/${id}` } },
  ]);
  rig.mock.requests.length = 0;
  for (let job = 0; job < 3; job++) await runEvaluator.run(jobContext(), { runnableId: id });
  expect([await stored(), rig.mock.requests.length]).toEqual([[], 1]);
  rig.mock.reply = byKeyword;
  app.advance(0.01);
  await sweep();
  expect([await verdicts(stored), await problem(), await alerts()]).toEqual([Array(15).fill("pass"), null, []]);
});

test.each([refusal(400, { message: "Not for us" }), refusal(429, { message: "Request too large for m" })])(
  "a $status for one case is that case's error, and holds up no other",
  async (reply) => {
    const { send, stored, problem } = await judging((request) =>
      request.user.includes("ODD") ? reply : byKeyword(request),
    );
    await send([aCase("odd", {}, { output: "ODD" }), ...many(3)]);
    await work();
    expect([await verdicts(stored), await problem()]).toEqual([["error", "pass", "pass", "pass"], null]);
  },
);

test("unreadable replies trip the brake, though they come in separate jobs, and then give no more errors", async () => {
  const { send, stored, problem } = await judging(() => completion("It passes."), { endpoint: { concurrency: 1 } });
  for (const from of [0, 12, 24]) await send(many(12, from)).then(() => sweep());
  await sweep();
  expect([await verdicts(stored), await problem()]).toEqual([
    Array(20).fill("error"),
    expect.stringContaining("is not JSON"),
  ]);
});

test("a pause ends a wait for Retry-After", { timeout: 50_000 }, async () => {
  const { send, stored, at } = await judging(
    async () => (await rig.owner.patch(at, { paused: true }), refusal(429, {}, { "retry-after": "59" })),
    { endpoint: { retries: 8 } },
  );
  await send([aCase(1)]);
  await work();
  expect([await stored(), rig.mock.requests.length]).toEqual([[], 1]);
});

test("outside a run, a call keeps to its caller's budget and can be aborted in flight", async () => {
  const { endpoint } = await judging(() => completion(FAIL));
  const caller = {
    db: app.db,
    endpoint: await app.db.orm.endpoint.findUnique({ where: { id: endpoint.id } }),
    now: () => app.now,
  };
  const question = { model: endpoint.models[0], system: "s", user: "u", schema: replySchema(), maxTokens: 1000 };
  // Each call could cost over $0.01, and costs $0.002.
  const budget = { leftUsd: 0.015 };
  const answers = await Promise.all([1, 2, 3, 4].map(() => askModel({ ...caller, budget }, question)));
  expect(answers.map((it) => it.kind)).toEqual(["answer", "answer", "answer", "capped"]);
  expect(budget.leftUsd).toBeCloseTo(0.009, 9);
  const stopping = new AbortController();
  rig.mock.reply = () => (stopping.abort(), { stall: true });
  expect(await askModel({ ...caller, signal: stopping.signal }, question)).toMatchObject({ kind: "aborted" });
  expect(await spent(endpoint)).toBeGreaterThan(0.016);
});

test("thinking is paid for once, however it is reported, and the estimate goes by the first calls", async () => {
  const usages = [
    { completion_tokens: 100, total_tokens: 4000 },
    { completion_tokens: 3000, total_tokens: 4000, completion_tokens_details: { reasoning_tokens: 2900 } },
    { completion_tokens: 100, completion_tokens_details: { reasoning_tokens: 2900 } },
  ];
  const { send, at, endpoint } = await judging(() => using({ prompt_tokens: 1000, ...usages.pop() }), {
    method: { maxTokens: undefined, reasoningEffort: "high" },
  });
  await send(many(3));
  await work();
  expect(rig.mock.requests[0].body).toMatchObject({ reasoning_effort: "high", max_completion_tokens: 16_000 });
  expect(await spent(endpoint)).toBeCloseTo(3 * 0.031, 9);
  await rig.owner.patch(at, { paused: true });
  await send(many(10, 3));
  await work();
  const estimate = await rig.owner.get(`${at}/estimate?over=all`);
  expect(estimate).toMatchObject({ cases: 10, measuredCalls: 3, costUsd: expect.closeTo(0.31, 9) });
});

test("each attempt that times out counts at the most that it could cost", async () => {
  const models = [{ name: "m", inputUsd: 0, outputUsd: 10 }];
  const { send, verdictsOn, endpoint } = await judging(() => ({ stall: true }), {
    endpoint: { models, timeoutSeconds: 0.1, retries: 1 },
  });
  await send([aCase(1)]);
  await work();
  expect(await verdictsOn(1)).toMatchObject([{ verdict: "error", costUsd: 0.002 }]);
  expect(await spent(endpoint)).toBeCloseTo(0.002, 9);
});

test("a score's range is checked, not sent, except by a judge that was registered with it in its schema", async () => {
  const rubric = { criteria: [{ id: "tone", text: "Kind.", required: false }], scale: { min: 0, max: 5, passAt: 3 } };
  const criteria = [{ criterionId: "tone", reason: "", evidenceRefs: [], result: "fail" }];
  const reply = completion({ criteria, reason: "", score: 6, verdict: "pass" });
  const { send, verdictsOn, at, id, path } = await judging(() => reply, { rubric, register: null });
  const sent = () => rig.mock.requests.at(-1).body.response_format.json_schema.schema.properties.score;
  const draft = await rig.owner.get(at);
  await app.db.orm.runnable.update({ where: { id }, data: { configDigest: digestOf([draft.method, 1]) } });
  await rig.owner.post(`${at}/registration`, {});
  await send([aCase(1)]);
  await work();
  expect(sent()).toEqual({ type: "number", minimum: 0, maximum: 5 });

  await rig.owner.patch(at, { paused: true });
  const next = await rig.owner.post(`${path}/runnables`, {
    property: "quality",
    version: "next:new",
    method: draft.method,
  });
  await rig.owner.post(`${path}/runnables/${next.id}/registration`, {});
  await send([aCase(2)]);
  await sweep();
  expect(sent()).toEqual({ type: "number" });
  expect(await verdictsOn(2)).toMatchObject([{ verdict: "error", reason: expect.stringContaining("/score") }]);
});

test("a verdict on a prompt that the server cut short is an error", async () => {
  const ollama = { system_fingerprint: "fp_ollama" };
  const prose = "The parcel came late, and the box was wet. ";
  const cases = [
    ["error", prose.repeat(1000), 4096],
    ["error", prose.repeat(400), 4096, ollama],
    ["error", "f(x) => { ... }; ".repeat(700), 2050, ollama],
    ["error", "包裹迟到了而且箱子是湿的".repeat(2000), 4096],
    ["fail", prose.repeat(350), 4096],
    ["fail", prose.repeat(160), 2050, ollama],
    ["fail", `${" ".repeat(50_000)}${"=".repeat(50_000)}`, 1700],
  ];
  const { send, verdictsOn } = await judging(({ user }) => {
    const [, , prompt_tokens, more] = cases[user.match(/#(\d)#/)[1]];
    return using({ prompt_tokens, completion_tokens: 20 }, more);
  });
  await send(cases.map(([, text], at) => aCase(at, {}, { output: `#${at}# ${text}` })));
  await work();
  const given = (await Promise.all(cases.map((_, at) => verdictsOn(at)))).flat();
  expect(given.map((it) => it.verdict)).toEqual(cases.map(([verdict]) => verdict));
  expect(given[0].reason).toContain("read only 4,096 tokens");
});

const TARGET = "/openai/deployments/judge/chat/completions?api-version=2025-01-01-preview";
test.each([
  [`https://r.openai.azure.com${TARGET}`, "https://r.openai.azure.com/openai/v1"],
  ["https://r.cognitiveservices.azure.com/", "https://r.cognitiveservices.azure.com/openai/v1"],
  ["https://r.openai.azure.com/openai/v1/", "https://r.openai.azure.com/openai/v1"],
  ["https://r.services.ai.azure.com/api/projects/p", "https://r.services.ai.azure.com/openai/v1"],
  [`https://gateway.example/team${TARGET}`, "https://gateway.example/team/openai/v1"],
  ["https://gateway.example/v1beta/openai/", "https://gateway.example/v1beta/openai"],
  [`https://r.openai.azure.com${TARGET}&api-key=k`, undefined],
  ["r.openai.azure.com", undefined],
])("the address %s is stored as %s", (typed, stored) => {
  expect(newEndpointSchema.shape.url.safeParse(typed).data).toBe(stored);
});

test("HTTPS_PROXY is used for https, but not for http or what NO_PROXY names, and its refusal is told", async () => {
  const proxy = await startProxy("right");
  onTestFinished(() => (vi.unstubAllEnvs(), proxy.close()));
  const { change, test } = await judging(byKeyword);
  vi.stubEnv("https_proxy", "").stubEnv("no_proxy", undefined).stubEnv("NO_PROXY", "");
  vi.stubEnv("HTTPS_PROXY", proxy.url.replace("right", "mistyped"));
  expect(await test()).toMatchObject({ ok: true });
  await change({ url: rig.mock.url.replace("http", "https"), secret: null });
  expect((await test()).message).toMatch(/^(?!.*mistyped).*Proxy.*407/);
  vi.stubEnv("NO_PROXY", "127.0.0.1");
  await test();
  expect(proxy.tunnels).toEqual([new URL(rig.mock.url).host]);
  vi.stubEnv("HTTPS_PROXY", "proxy:3128");
  expect((await test()).message).toContain("HTTPS_PROXY must be an address");
});
