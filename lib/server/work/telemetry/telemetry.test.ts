import { gzipSync } from "node:zlib";
import fc from "fast-check";
import protobuf from "protobufjs";
import { beforeAll, expect, test } from "vitest";
import { LIMITS } from "@/lib/common/limits";
import { aCase, judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { chatSpan, evaluated, idOf, logs, nanos, result, span, traces } from "@/test/otlp";
import { sweepWaitingVerdicts } from "./waiting-verdicts";

const app = testConsole();
let owner, pipeline;
beforeAll(async () => {
  [owner, pipeline] = [await app.person(["owner", "admin"]), await app.key("pipeline")];
});

const PROTOBUF = { "content-type": "application/x-protobuf" };
const sweep = () => sweepWaitingVerdicts.run({ db: app.db, now: app.now });
const rejected = (count, words, what = "rejectedLogRecords") => ({
  partialSuccess: { [what]: `${count}`, errorMessage: expect.stringContaining(words) },
});

async function receiver(options?) {
  const { path, name } = await newTask(owner, options);
  const { id: taskId } = await app.db.orm.task.findUnique({ where: { name } });
  return {
    path,
    spans: (spans, caller = pipeline) => caller.post(`${path}/otlp/v1/traces`, traces(spans)),
    logs: (records, caller = pipeline) => caller.post(`${path}/otlp/v1/logs`, logs(records)),
    verdicts: async (id) => (await owner.get(`${path}/cases/${id}`)).verdicts.map((it) => it.verdict),
    waiting: () => app.db.orm.waitingVerdict.findMany({ where: { taskId }, orderBy: { id: "asc" } }),
  };
}

test("any order of arrival, with repeats and at the same moment, gives the same verdicts", async () => {
  const steps = [
    (to) => to.spans([chatSpan(1, { "gen_ai.response.id": "r1" })]),
    (to) => to.spans([chatSpan(2)]),
    (to) => to.logs([result(1, { label: "fail" }), result(2, { label: "pass" })]),
    (to) => to.logs([result(99, { name: "b", label: "pass", "gen_ai.response.id": "r1" })]),
  ];
  const orders = fc.shuffledSubarray([...steps, ...steps], { minLength: 8 });
  for (const [round, order] of fc.sample(orders, { seed: 7, numRuns: 6 }).entries()) {
    const to = await receiver({ judges: ["a", "b"] });
    if (round % 2) await Promise.all(order.map((step) => step(to)));
    else for (const step of order) expect(await step(to)).toEqual({});
    expect([await to.verdicts(idOf(1)), await to.verdicts(idOf(2))]).toEqual([["fail", "pass"], ["pass"]]);
    expect(await to.waiting()).toEqual([]);
  }
});

test("a judge's later try is its next attempt", async () => {
  const to = await receiver();
  const retry = result(1, { label: "fail" }, { timeUnixNano: nanos("2026-06-01T11:05:00Z") });
  await to.logs([retry, result(1, { "error.type": "timeout" })]);
  await to.spans([chatSpan(1)]);
  await to.logs([retry, result(1, { label: "pass" }, { timeUnixNano: nanos("2026-06-01T11:09:00Z") })]);
  expect(await to.verdicts(idOf(1))).toEqual(["error", "fail", "pass"]);
});

test("faulty spans and records are counted and named, and the rest is stored", async () => {
  const to = await receiver();
  const spans = [
    chatSpan(1),
    chatSpan(1, { "gen_ai.output.messages": "another" }),
    chatSpan(2, {}, { endTimeUnixNano: nanos("2030-01-01") }),
    chatSpan(3, { "gen_ai.output.messages": "x".repeat(LIMITS.caseBytes) }),
    chatSpan(4, { "touchstone.class": "a\0" }),
    chatSpan(5, {}, { traceId: "0".repeat(32) }),
    chatSpan(6),
  ];
  expect(await to.spans(spans)).toEqual(rejected(5, "is in the future", "rejectedSpans"));
  expect((await owner.get(to.path)).caseCount).toBe(2);
  const records = [
    result(1, { label: "pass" }, { timeUnixNano: nanos("2030-01-01") }),
    result(1, { label: "pass", reason: "x".repeat(LIMITS.caseBytes) }),
    result(null, { label: "pass" }),
    result(1, { label: "fail" }),
  ];
  expect(await to.logs(records)).toEqual(rejected(3, "names neither a span"));
  expect(await to.verdicts(idOf(1))).toEqual(["fail"]);
});

test("each key writes only what is its own", async () => {
  const to = await receiver({ judges: ["a", "b"] });
  const [worker, judge] = [await app.key("worker"), await app.key("evaluator", { evaluators: [judgeKey("b")] })];
  const selfJudged = chatSpan(1, evaluated({ name: "mine", label: "pass" }));
  expect(await to.spans([selfJudged], worker)).toEqual(rejected(1, "kind worker may not", "rejectedSpans"));
  expect(await to.logs([result(2, { label: "pass" })], worker)).toEqual(rejected(1, "kind worker may not"));
  expect(await to.spans([chatSpan(2)], judge)).toEqual(rejected(1, "kind evaluator may not", "rejectedSpans"));
  const records = ["a", "new", "quality"].map((name) => result(1, { name, label: "fail" }));
  expect(await to.logs(records, judge)).toEqual(rejected(2, "This key writes the verdicts of"));
  const asPerson = result(1, { label: "pass", "touchstone.evaluator": "quality:human:1" });
  expect(await to.logs([asPerson])).toEqual(rejected(1, "a person's evaluator"));
  expect(await to.logs([result(1, { name: "Quality", label: "pass" })])).toEqual(rejected(1, "may be"));

  expect((await owner.get(`${to.path}/cases/${idOf(1)}`)).verdicts).toMatchObject([{ evaluator: judgeKey("b") }]);
  expect(await owner.get(to.path)).toMatchObject({ caseCount: 1, version: 1 });
  expect(await to.waiting()).toEqual([]);
});

test("new judges are declared advisory, up to a limit", async () => {
  const to = await receiver();
  const records = Array.from({ length: 60 }, (_, n) => result(1, { name: `metric ${n}`, label: "pass" }));
  expect(await to.logs(records)).toEqual(rejected(12, "is no evaluator of"));
  const { evaluators } = await owner.get(to.path);
  expect(evaluators).toHaveLength(LIMITS.telemetryEvaluators);
  expect(evaluators.at(-1)).toMatchObject({ key: judgeKey("metric 47"), authority: "advisory" });
});

test("a verdict joins a case from the API, and its waiting reason does not outlive an erasure", async () => {
  const to = await receiver();
  const on = (id) => result(null, { label: "fail", reason: `about ${id}`, "touchstone.case_id": id });
  await to.logs([on("gone"), on("kept")]);
  await pipeline.post(`${to.path}/cases`, { cases: [aCase("gone"), aCase("kept")] });
  await owner.post(`${to.path}/erasures`, { cases: ["gone"], reason: "Asked for" });
  expect((await to.waiting()).map(({ reason }) => reason)).toEqual([null, '"about kept"']);
  await sweep();
  expect((await owner.get(`${to.path}/cases/gone`)).verdicts).toMatchObject([{ verdict: "fail", reason: null }]);
  expect((await owner.get(`${to.path}/cases/kept`)).verdicts).toMatchObject([{ reason: "about kept" }]);
  expect(await to.waiting()).toEqual([]);
});

test("what waits is bounded in number, in size and in time, and stays with its task", async () => {
  const [to, other] = [await receiver(), await receiver()];
  const many = (count, reason?) => Array.from({ length: count }, (_, n) => result(n + 1, { label: "pass", reason }));
  await other.logs(many(1));
  expect(await to.logs(many(LIMITS.waitingVerdicts + 1))).toEqual(rejected(0, "the oldest were dropped"));
  await to.spans([chatSpan(1), chatSpan(2)]);
  expect([await to.verdicts(idOf(1)), await to.verdicts(idOf(2))]).toEqual([[], ["pass"]]);
  expect(await other.waiting()).toHaveLength(1);

  for (let round = 0; round < 2; round++) await other.logs(many(20, "x".repeat(1_000_000)));
  expect(await other.waiting()).toHaveLength(33);

  app.advance(0.5);
  await to.spans([chatSpan(3)]);
  expect(await to.verdicts(idOf(3))).toEqual([]);
  await sweep();
  expect(await app.db.orm.waitingVerdict.count()).toBe(0);
});

test.each([
  ["JSON that is cut off", () => '{"resourceSpans": [', {}, 400, "not valid JSON"],
  ["JSON of another shape", () => '{"resourceSpans": {}}', {}, 400, "must be a list"],
  ["protobuf that is cut off", () => Uint8Array.of(10, 100, 1), PROTOBUF, 400, "not an OTLP request"],
  ["gzip that is cut off", () => gzipSync("{}").subarray(0, 12), { "content-encoding": "gzip" }, 400, "valid gzip"],
  ["another compression", () => "{}", { "content-encoding": "zstd" }, 400, "with gzip"],
  ["too much, unpacked", () => gzipSync(Buffer.alloc(33 << 20)), { "content-encoding": "gzip" }, 413, "32 MB"],
  ["too many fields", () => Buffer.alloc(4_000_004, Uint8Array.of(10, 0)), PROTOBUF, 413, "2,000,000 fields"],
  ["too many cases", () => traces(Array.from({ length: 5_001 }, (_, n) => chatSpan(n + 1))), {}, 413, "5,000 cases"],
  ["no key", () => Uint8Array.of(), { ...PROTOBUF, authorization: "Bearer none" }, 401, "key"],
])("%s is refused with a Status in the request's encoding", async (_, body, headers, status, words) => {
  const { path } = await receiver();
  const response = await pipeline.send("POST", `${path}/otlp/v1/traces`, body(), headers);
  const Status = protobuf.parse("message Status { optional string message = 2; }").root.lookupType("Status");
  const isProtobuf = "content-type" in headers;
  const answer = isProtobuf ? Status.decode(Buffer.from(await response.arrayBuffer())) : await response.json();
  expect([response.status, answer.message]).toEqual([status, expect.stringContaining(words)]);
  expect(response.headers.get("content-type")).toContain(isProtobuf ? "protobuf" : "json");
  expect((await owner.get(path)).caseCount).toBe(0);
});

test("a value of any shape, in any place, never gives 500", async () => {
  const { path } = await receiver();
  const settings = {
    "touchstone.pass_at": 1,
    "touchstone.trial": 1,
    "touchstone.case_id": "c",
    "touchstone.scope": "s",
  };
  const evaluation = evaluated({ label: "pass", score: 0.5, reason: "why", "gen_ai.response.id": "r" });
  const events = [{ ...result(1, { label: "fail" }), name: "gen_ai.evaluation.result" }];
  const good = JSON.stringify(traces([chatSpan(1, { ...settings, ...evaluation }, { events, links: [span(2)] })]));
  const places = (value) =>
    typeof value === "object" ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]) : [];
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("\0", "\ud800", "9".repeat(20), 1e300, -1, ""));
  for (const [place, value] of fc.sample(fc.tuple(fc.nat(), odd), { seed: 11, numRuns: 250 })) {
    const body = JSON.parse(good);
    const [holder, key] = places(body).at(place % places(body).length);
    holder[key] = value;
    const { status } = await pipeline.send("POST", `${path}/otlp/v1/traces`, body);
    expect([200, 400], JSON.stringify([key, value])).toContain(status);
  }
});

test("the task's report says what arrived, what was refused and why, and what waits", async () => {
  const to = await receiver();
  const report = () => pipeline.get(`${to.path}/telemetry`);
  expect(await report()).toMatchObject({ lastAt: null, causes: [] });
  await to.spans([chatSpan(1), span(2, { "http.route": "/" }), span(3, { "gen_ai.operation.name": "chat" })]);
  await to.logs([result(1, { score: 1 }), result(1, { score: 2 }), result(9, { label: "pass" })]);
  await pipeline.send("POST", `${to.path}/otlp/v1/logs`, "{");
  const seen = await report();
  expect(seen).toMatchObject({
    arrived: { spans: 3, logRecords: 3 },
    cases: 1,
    evaluations: 1,
    refused: { items: 2, requests: 1 },
    waiting: { evaluations: 1, messages: 0, spans: 1 },
  });
  const cause = (kind, count, words) =>
    expect.objectContaining({ kind, count, message: expect.stringContaining(words) });
  expect(seen.causes).toHaveLength(3);
  expect(seen.causes).toEqual(
    expect.arrayContaining([
      cause("refusal", 2, "Set touchstone.pass_at"),
      cause("refusal", 1, "not valid JSON"),
      cause("warning", 1, "content capture"),
    ]),
  );

  app.advance(1);
  await sweep();
  const later = await report();
  expect(later.waiting).toEqual({ evaluations: 0, messages: 0, spans: 0 });
  expect(later.causes[0]).toEqual(cause("warning", 1, "Evaluations were dropped"));
  for (let n = 0; n < 25; n++) await to.logs([result(1, { label: `label ${n}` })]);
  expect((await report()).causes).toHaveLength(20);
  app.advance(8);
  expect(await report()).toMatchObject({ lastAt: null, cases: 0, causes: [] });
});

// Pydantic AI is a Python package, so these spans are written after its source.
test.each([
  ["in one request", (spans) => [spans]],
  ["one at a time", (spans) => spans.map((it) => [it])],
])("a run of Pydantic AI is one case with the evaluations of its span, sent %s", async (_, cut) => {
  const to = await receiver();
  const text = (content) => ({ type: "text", content });
  const history = [
    { role: "user", parts: [text("Hello")] },
    { role: "assistant", parts: [text("Hi")] },
    { role: "user", parts: [text("Refund order 7")] },
    { role: "assistant", parts: [{ type: "tool_call", id: "c", name: "refund" }] },
    { role: "user", parts: [{ type: "tool_call_response", id: "c", result: "done" }] },
    { role: "assistant", parts: [text("")] },
    { role: "user", parts: [text("Validation feedback:\nSay something.\n\nFix the errors and try again.")] },
    { role: "assistant", parts: [{ type: "thinking", content: "It went through." }, text("Refunded.")] },
  ];
  const run = (n, name) =>
    span(n, {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": name,
      "gen_ai.conversation.id": "talk-1",
      model_name: "model-1",
      "pydantic_ai.all_messages": JSON.stringify(history),
      final_result: "Refunded.",
    });
  const step = (n, parent, name) => chatSpan(n, { "gen_ai.agent.name": name }, { parentSpanId: span(parent).spanId });
  const judged = [step(5, 4, "judge_input_output"), run(4, "judge_input_output")];
  await to.logs([
    result(1, { name: "LLMJudge", label: "fail", score: 0, "gen_ai.evaluation.evaluator.version": "v2" }),
  ]);
  for (const spans of cut([step(2, 1, "support"), step(3, 1, "support"), run(1, "support"), ...judged])) {
    expect(await pipeline.post(`${to.path}/otlp/v1/traces`, traces(spans, {}, "pydantic-ai"))).toEqual({});
  }
  expect((await owner.get(to.path)).caseCount).toBe(1);
  const found = await owner.get(`${to.path}/cases/${idOf(1)}`);
  expect(found).toMatchObject({
    input: history.slice(0, 3),
    output: "Refunded.",
    worker: "model-1",
    group: "talk-1",
    verdicts: [{ evaluator: judgeKey("LLMJudge-v2"), verdict: "fail" }],
  });
  expect(JSON.stringify(found)).not.toContain("It went through.");
});

test("a named key that is a new version is declared, and a score alone is read by the evaluator's pass line", async () => {
  const to = await receiver();
  const line = await registerThreshold(to.path, { passAt: 0.5 });
  await to.spans([chatSpan(1)]);
  const records = [
    result(1, { score: 0.4, "touchstone.evaluator": line }),
    result(1, { label: "pass", "touchstone.evaluator": judgeKey("v2") }),
  ];
  expect(await to.logs(records)).toEqual({});
  expect(await to.verdicts(idOf(1))).toEqual(["fail", "pass"]);
});

test.each([
  [{ passAt: 0.5 }, ["fail", "pass", "pass"]],
  [{ failAt: 0.5 }, ["pass", "fail", "fail"]],
])("a threshold version with %o decides a score that is sent alone", async (cut, expected) => {
  const to = await receiver();
  const evaluator = await registerThreshold(to.path, cut);
  const cases = [0.4, 0.5, 0.6].map((score) => aCase(`at-${score}`, {}, { verdicts: [{ evaluator, score }] }));
  await pipeline.post(`${to.path}/cases`, { cases });
  expect((await Promise.all(cases.map(({ id }) => to.verdicts(id)))).flat()).toEqual(expected);
});

async function registerThreshold(path, cut) {
  const of = judgeKey();
  await owner.post(`${path}/cases`, {
    cases: [aCase("scored", {}, { verdicts: [{ evaluator: of, verdict: "pass", score: 0.9 }] })],
  });
  const draft = { property: of.split(":")[0], version: "cut", method: { kind: "threshold", of, ...cut } };
  const { id, key } = await owner.post(`${path}/runnables`, draft);
  await owner.post(`${path}/runnables/${id}/registration`, {});
  return key;
}
