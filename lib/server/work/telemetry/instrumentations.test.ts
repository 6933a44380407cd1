import { createRequire } from "node:module";
import { Readable } from "node:stream";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { OpenTelemetry } from "@ai-sdk/otel";
import { OpenAIInstrumentation as OpenInference } from "@arizeai/openinference-instrumentation-openai";
import { context, metrics, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { OTLPLogExporter as JsonLogs } from "@opentelemetry/exporter-logs-otlp-http";
import { OTLPLogExporter as ProtoLogs } from "@opentelemetry/exporter-logs-otlp-proto";
import { OTLPTraceExporter as JsonSpans } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtoSpans } from "@opentelemetry/exporter-trace-otlp-proto";
import { OpenAIInstrumentation } from "@opentelemetry/instrumentation-openai";
import { LoggerProvider } from "@opentelemetry/sdk-logs";
import { TracerProvider } from "@opentelemetry/sdk-trace";
import * as ai7 from "ai";
import * as ai6 from "ai-v6";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { listen } from "@/test/listen";
import { ANSWER, openAiStandIn, THOUGHT } from "@/test/openai-stand-in";
import { evaluated } from "@/test/otlp";

const app = testConsole();
const address = listen(app);
const standIn = openAiStandIn();
let owner, key;
beforeAll(async () => {
  app.now = new Date();
  [owner, key] = [await app.person("owner"), await app.key("pipeline")];
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  globalThis.AI_SDK_LOG_WARNINGS = false;
});

const QUESTION = "Do you ship to Iceland?";
const openai = createRequire(import.meta.url)("openai");
const client = () => new openai.OpenAI({ baseURL: standIn.url, apiKey: "none", maxRetries: 0 });
const model = (name = "model") => createOpenAICompatible({ name: "stand-in", baseURL: standIn.url })(name);
const messages = [{ role: "user", content: QUESTION }];
const drain = async (stream) => Readable.from(await stream).toArray();

/** An SDK that keeps what it is given, so that a test decides how it is cut into requests. */
async function recorder() {
  const { path } = await newTask(owner);
  const [spans, records] = [[], []];
  const tracers = new TracerProvider({ spanProcessors: [{ onStart() {}, onEnd: (span) => spans.push(span) }] });
  const loggers = new LoggerProvider({ processors: [{ onEmit: (record) => records.push(record) }] });
  const headers = { authorization: `Bearer ${key.secret}` };
  const sender = (Exporter, signal) => (items) =>
    new Promise((resolve, reject) => {
      const exporter = new Exporter({ url: `${address.url}/api/v1${path}/otlp/v1/${signal}`, headers });
      exporter.export(items, ({ error }) => (error ? reject(error) : resolve()));
    });
  const deliveries = {
    async "together, as protobuf"() {
      await sender(ProtoSpans, "traces")(spans);
      await sender(ProtoLogs, "logs")(records);
    },
    async "one at a time and twice, as JSON"() {
      for (const record of records.flatMap((it) => [it, it])) await sender(JsonLogs, "logs")([record]);
      for (const span of spans.flatMap((it) => [it, it])) await sender(JsonSpans, "traces")([span]);
    },
    async "spans first and backwards"() {
      for (const span of spans.toReversed()) await sender(ProtoSpans, "traces")([span]);
      for (const record of records) await sender(ProtoLogs, "logs")([record]);
    },
  };
  async function cases() {
    const page = await owner.get(`${path}/cases`);
    return Promise.all(page.cases.map(({ id }) => owner.get(`${path}/cases/${id}`)));
  }
  const evaluate = (attributes, span) =>
    loggers.getLogger("judge").emit({
      eventName: "gen_ai.evaluation.result",
      attributes: evaluated({ label: "fail", ...attributes }),
      context: span && trace.setSpanContext(ROOT_CONTEXT, span.spanContext()),
    });
  return { tracers, loggers, spans, deliveries, cases, evaluate, report: () => owner.get(`${path}/telemetry`) };
}

/** Patches the openai package as its loader hook would, and takes the patch off when the test ends. */
function patchOpenAi(instrumentation, { tracers, loggers }) {
  instrumentation.setTracerProvider(tracers);
  instrumentation.setMeterProvider(metrics.getMeterProvider());
  instrumentation.setLoggerProvider?.(loggers);
  const [definition] = [instrumentation.init()].flat();
  const { Chat, Completions, Embeddings, Responses } = openai.OpenAI;
  const originals = [Chat.Completions, Completions, Embeddings, Responses].map((it) => [it, it.prototype.create]);
  definition.patch(openai);
  onTestFinished(() => {
    definition.unpatch(openai);
    instrumentation.disable();
    for (const [resource, create] of originals) resource.prototype.create = create;
  });
}

const official = (sdk, captureMessageContent = true) =>
  patchOpenAi(new OpenAIInstrumentation({ captureMessageContent }), sdk);
const openInference = (sdk, traceConfig) => patchOpenAi(new OpenInference({ traceConfig }), sdk);

const OPENAI_CALLS = {
  chat: () => client().chat.completions.create({ model: "model", messages }),
  "streamed chat": () => drain(client().chat.completions.create({ model: "model", messages, stream: true })),
  responses: () => client().responses.create({ model: "model", input: QUESTION }),
};

function vercelCalls(ai, telemetry) {
  const settings = (sdk) => ({ model: model(), prompt: QUESTION, ...telemetry(sdk) });
  const tools = { look_up: ai.tool({ inputSchema: z.object({}), execute: async () => "found" }) };
  return {
    text: (sdk) => ai.generateText(settings(sdk)),
    "streamed text": (sdk) => ai.streamText(settings(sdk)).consumeStream(),
    "text with a tool": (sdk) => ai.generateText({ ...settings(sdk), tools, stopWhen: ai.stepCountIs(3) }),
  };
}

const withPatch = (patch) =>
  Object.fromEntries(Object.entries(OPENAI_CALLS).map(([name, call]) => [name, (sdk) => (patch(sdk), call())]));

const telemetry6 = ({ tracers }) => ({ experimental_telemetry: { isEnabled: true, tracer: tracers.getTracer("app") } });
const telemetry7 = ({ tracers }) => ({
  telemetry: { integrations: [new OpenTelemetry({ tracer: tracers.getTracer("app") })] },
});

const INSTRUMENTATIONS = {
  OpenInference: withPatch(openInference),
  "the official OpenAI instrumentation": withPatch(official),
  "Vercel AI SDK 6": vercelCalls(ai6, telemetry6),
  "Vercel AI SDK 7": vercelCalls(ai7, telemetry7),
};

describe.each(Object.entries(INSTRUMENTATIONS))("%s", (instrumentation, calls) => {
  const DELIVERIES = ["together, as protobuf", "one at a time and twice, as JSON", "spans first and backwards"];
  const pairs = Object.keys(calls).flatMap((call) => DELIVERIES.map((delivery) => [call, delivery]));

  test.each(pairs)("%s makes one case, sent %s", async (call, delivery) => {
    const sdk = await recorder();
    await calls[call](sdk);
    await expect.poll(() => sdk.spans.some((span) => !span.parentSpanContext)).toBe(true);
    // OpenInference does not record the id of a streamed response.
    const hasId = !(instrumentation === "OpenInference" && call === "streamed chat");
    if (hasId) sdk.evaluate({ "gen_ai.response.id": "answer-1" });
    else sdk.evaluate({}, sdk.spans[0]);
    await sdk.deliveries[delivery]();

    const worker = expect.stringMatching(/^model/);
    const cases = await sdk.cases();
    expect(cases).toMatchObject([{ input: QUESTION, output: ANSWER, worker, verdicts: [{ verdict: "fail" }] }]);
    expect(JSON.stringify(cases)).not.toContain(THOUGHT);
    expect(await sdk.report()).toMatchObject({
      cases: 1,
      causes: [],
      waiting: { evaluations: 0, messages: 0, spans: 0 },
    });
  });
});

test.each([
  ["the official instrumentation", (sdk) => official(sdk, false)],
  ["OpenInference", (sdk) => openInference(sdk, { hideInputs: true, hideOutputs: true })],
])("with its content hidden, %s makes no case and the task says why", async (_, patch) => {
  const sdk = await recorder();
  patch(sdk);
  await OPENAI_CALLS.chat();
  await OPENAI_CALLS.responses();
  await expect.poll(() => sdk.spans.length).toBe(2);
  await sdk.deliveries["together, as protobuf"]();
  expect(await sdk.cases()).toEqual([]);
  expect((await sdk.report()).causes).toMatchObject([
    { count: 2, message: expect.stringContaining("content capture") },
  ]);
});

test.each([
  ["the official instrumentation", official],
  ["OpenInference", openInference],
])("%s keeps a conversation in order, and a call that failed makes no case", async (_, patch) => {
  const sdk = await recorder();
  patch(sdk);
  const said = ["Be brief.", "yes", "Sure?", "yes"];
  const turns = ["system", "user", "assistant", "user"].map((role, at) => ({ role, content: said[at] }));
  await client().chat.completions.create({ model: "model", messages: turns });
  await expect(client().chat.completions.create({ model: "broken", messages })).rejects.toThrow("500");
  await expect.poll(() => sdk.spans.length).toBe(2);
  await sdk.deliveries["together, as protobuf"]();
  const [only, ...others] = await sdk.cases();
  expect(only.input.map(({ role, content, parts }) => ({ role, content: content ?? parts[0].content }))).toEqual(turns);
  expect(others).toEqual([]);
  expect((await sdk.report()).causes).toEqual([]);
});

test("a turn that repeats an earlier one is kept, though each message comes alone and twice", async () => {
  const sdk = await recorder();
  official(sdk);
  const turns = ["yes", "Sure?", "yes", "Sure?", "yes"].map((content, at) => ({
    role: at % 2 ? "assistant" : "user",
    content,
  }));
  await client().chat.completions.create({ model: "model", messages: turns });
  await expect.poll(() => sdk.spans.length).toBe(1);
  await sdk.deliveries["one at a time and twice, as JSON"]();
  expect(await sdk.cases()).toMatchObject([{ input: turns, output: ANSWER }]);
});

test("with only its messages hidden, OpenInference gives the same case", async () => {
  const sdk = await recorder();
  openInference(sdk, { hideInputMessages: true, hideOutputMessages: true });
  await OPENAI_CALLS.chat();
  await expect.poll(() => sdk.spans.length).toBe(1);
  await sdk.deliveries["together, as protobuf"]();
  expect(await sdk.cases()).toMatchObject([{ input: QUESTION, output: ANSWER }]);
});

const brokenStream = (ai, telemetry) =>
  ai.streamText({ model: model("broken"), prompt: QUESTION, onError() {}, ...telemetry }).consumeStream();

test.each(
  Object.entries({
    OpenInference(sdk) {
      openInference(sdk);
      return drain(client().chat.completions.create({ model: "broken", messages, stream: true })).catch(() => {});
    },
    "Vercel AI SDK 6": (sdk) => brokenStream(ai6, telemetry6(sdk)),
    "Vercel AI SDK 7": (sdk) => brokenStream(ai7, telemetry7(sdk)),
  }),
)("from %s, a stream that fails before its first word makes no case", async (_, call) => {
  const sdk = await recorder();
  await call(sdk);
  await expect.poll(() => sdk.spans.some((span) => !span.parentSpanContext)).toBe(true);
  await sdk.deliveries["together, as protobuf"]();
  expect(await sdk.report()).toMatchObject({ cases: 0, causes: [] });
});
