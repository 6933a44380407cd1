import { diag, DiagLogLevel, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { OTLPLogExporter as JsonLogs } from "@opentelemetry/exporter-logs-otlp-http";
import { OTLPLogExporter as ProtoLogs } from "@opentelemetry/exporter-logs-otlp-proto";
import { OTLPTraceExporter as JsonSpans } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtoSpans } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BatchLogRecordProcessor, LoggerProvider } from "@opentelemetry/sdk-logs";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { judgeKey, newTask } from "@/test/builders";
import { testConsole } from "@/test/console";
import { listen } from "@/test/listen";
import { evaluated, said } from "@/test/otlp";

const app = testConsole();
const address = listen(app);
let owner, key;
beforeAll(async () => {
  app.now = new Date();
  [owner, key] = [await app.person("owner"), await app.key("pipeline")];
});

const RESULT = "gen_ai.evaluation.result";
const TEXT = "日本語 \0 =1+1";

describe.each([
  ["JSON", "none", JsonSpans, JsonLogs],
  ["JSON", "gzip", JsonSpans, JsonLogs],
  ["protobuf", "none", ProtoSpans, ProtoLogs],
  ["protobuf", "gzip", ProtoSpans, ProtoLogs],
])("the official exporters, with %s and %s", (_, compression, Spans, Logs) => {
  /** An SDK that is set up by the settings that the manual gives. Nothing leaves it before a flush. */
  async function instrumented() {
    const { path } = await newTask(owner, { judges: ["a", "b"] });
    vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", `${address.url}/api/v1${path}/otlp`);
    vi.stubEnv("OTEL_EXPORTER_OTLP_HEADERS", `authorization=Bearer%20${key.secret}`);
    vi.stubEnv("OTEL_EXPORTER_OTLP_COMPRESSION", compression);
    const resource = resourceFromAttributes({ "service.name": "support", "touchstone.pass_at": "0.5" });
    const scheduledDelayMillis = 600_000;
    const spanProcessors = [new BatchSpanProcessor({ exporter: new Spans(), scheduledDelayMillis })];
    const processors = [new BatchLogRecordProcessor({ exporter: new Logs(), scheduledDelayMillis })];
    const spans = new TracerProvider({ resource, spanProcessors });
    const logs = new LoggerProvider({ resource, processors });
    const complaints = [];
    const note = (...words) => complaints.push(words.join(" "));
    diag.setLogger({ warn: note, error: note }, DiagLogLevel.WARN);
    onTestFinished(async () => {
      await Promise.all([spans.shutdown(), logs.shutdown()]);
      diag.disable();
      vi.unstubAllEnvs();
    });
    const start = (attributes) => spans.getTracer("test").startSpan("chat", { attributes });
    const emit = (span, attributes, eventName = RESULT) =>
      logs.getLogger("test").emit({ eventName, attributes, context: span && trace.setSpan(ROOT_CONTEXT, span) });
    const stored = (span) => owner.get(`${path}/cases/${span.spanContext().traceId}-${span.spanContext().spanId}`);
    return { spans, logs, start, emit, stored, complaints };
  }

  test.each(["spans", "logs"])("%s first", async (first) => {
    const sdk = await instrumented();
    const span = sdk.start({
      "gen_ai.operation.name": "chat",
      "gen_ai.response.id": "chatcmpl-1",
      "gen_ai.response.model": "model-7",
      "gen_ai.usage.input_tokens": 12,
      "gen_ai.input.messages": JSON.stringify(said("user", TEXT)),
      "gen_ai.output.messages": JSON.stringify(said("assistant", "No.")),
      "touchstone.class": "billing",
    });
    span.addEvent(RESULT, evaluated({ name: "a", label: "pass" })).end();
    sdk.start({ "http.route": "/" }).end();
    sdk.emit(span, evaluated({ name: "b", score: 0, reason: TEXT }));
    sdk.emit(null, evaluated({ name: "Tone", "error.type": "timeout", "gen_ai.response.id": "chatcmpl-1" }));
    for (const signal of [first, "spans", "logs"]) await sdk[signal].forceFlush();

    const { verdicts, ...found } = await sdk.stored(span);
    expect(found).toMatchObject({ input: TEXT, output: "No.", class: "billing", worker: "model-7" });
    expect(found.metadata).toMatchObject({ service: "support", "gen_ai.usage.input_tokens": 12 });
    expect(verdicts.map(({ evaluator, verdict, score, reason }) => [evaluator, verdict, score, reason]).sort()).toEqual(
      [
        [judgeKey("Tone"), "error", null, "timeout"],
        [judgeKey("a"), "pass", null, null],
        [judgeKey("b"), "fail", 0, TEXT],
      ],
    );
    expect(sdk.complaints).toEqual([]);
  });

  test("structured messages in a details event make the case, and the SDK hears of a partial success", async () => {
    const sdk = await instrumented();
    const span = sdk.start({});
    const input = [...said("user", "Hello"), { role: "tool", parts: [{ ok: false, count: 0, share: 0.5 }] }];
    const messages = { "gen_ai.input.messages": input, "gen_ai.output.messages": said("assistant", "Hi") };
    sdk.emit(span, messages, "gen_ai.client.inference.operation.details");
    sdk.emit(span, evaluated({ label: "half \ud800 a pair" }));
    sdk.emit(span, evaluated({ score: 0.75 }));
    await sdk.logs.forceFlush();
    expect(await sdk.stored(span)).toMatchObject({ input, output: "Hi", verdicts: [{ verdict: "pass", score: 0.75 }] });
    expect(sdk.complaints).toEqual([expect.stringMatching(/"rejectedLogRecords":"?1"?,.*is not a verdict/)]);
  });
});
