import { Problem } from "@/lib/common/problem";
import { asNumber, asRecord, asText, isRecord, type Cells } from "../row";
import { isLong } from "./protobuf";

export type Signal = "traces" | "logs";

/** A span, an event on a span or a log record, the same from JSON as from protobuf. */
export type Observation = {
  /** The place in the request of the span or log record, which is what a partial success counts. */
  item: number;
  name: string;
  attributes: Cells;
  resource: Cells;
  /** The name of the instrumentation that made it. */
  scope?: string;
  /** `<trace id>-<span id>` of the span itself, or of the one in which the event happened. */
  span?: string;
  /** When it happened. For a span, when it ended. */
  at?: Date;
  /** Set on a span: its parent, then the spans that it links to. */
  related?: string[];
  parent?: string;
  latencyMs?: number;
  failed?: boolean;
  /** How many attributes the SDK left off a span that had too many. */
  droppedAttributes?: number;
  /** Set on a log record. */
  body?: Cells;
};

const STATUS_ERROR = 2;

/** Everything in an export request, in order. */
export function* observations(signal: Signal, request: unknown): Generator<Observation> {
  const [resources, scopes, items, read] =
    signal === "traces"
      ? (["resourceSpans", "scopeSpans", "spans", fromSpan] as const)
      : (["resourceLogs", "scopeLogs", "logRecords", fromLog] as const);
  if (!isRecord(request)) throw malformed("The body must be an object.");
  let item = 0;
  for (const group of list(request, resources)) {
    const resource = attributesOf(asRecord(group.resource));
    for (const scope of list(group, scopes)) {
      const name = asText(asRecord(scope.scope).name);
      for (const given of list(scope, items)) yield* read(given, { item: item++, resource, scope: name });
    }
  }
}

type Origin = Pick<Observation, "item" | "resource" | "scope">;

function* fromSpan(given: Cells, origin: Origin): Generator<Observation> {
  const span = spanOf(given.traceId, given.spanId);
  const [start, end] = [timeOf(given.startTimeUnixNano), timeOf(given.endTimeUnixNano)];
  const links = list(given, "links").map((link) => spanOf(link.traceId, link.spanId));
  const parent = spanOf(given.traceId, given.parentSpanId);
  const attributes = attributesOf(given);
  yield {
    ...origin,
    name: asText(given.name) ?? "",
    attributes,
    span,
    at: end ?? start,
    related: [parent, ...links].filter((it) => it !== undefined),
    parent,
    failed:
      asRecord(given.status).code === STATUS_ERROR ||
      Boolean(attributes["error.type"]) ||
      // Before version 7, the Vercel AI SDK marks a stream that ends in an error in no other way.
      attributes["ai.response.finishReason"] === "error",
    droppedAttributes: asNumber(given.droppedAttributesCount),
    latencyMs: start && end && end.getTime() - start.getTime(),
  };
  for (const event of list(given, "events")) {
    const name = asText(event.name) ?? "";
    yield { ...origin, name, attributes: attributesOf(event), span, at: timeOf(event.timeUnixNano) };
  }
}

function* fromLog(given: Cells, origin: Origin): Generator<Observation> {
  const attributes = attributesOf(given);
  yield {
    ...origin,
    // Before log records had a field for it, an event's name was an attribute.
    name: asText(given.eventName) ?? asText(attributes["event.name"]) ?? "",
    attributes,
    span: spanOf(given.traceId, given.spanId),
    at: timeOf(given.timeUnixNano) ?? timeOf(given.observedTimeUnixNano),
    body: asRecord(valueOf(given.body)),
  };
}

const malformed = (cause: string) => new Problem(400, "invalid_otlp", `This is not an OTLP request. ${cause}`);

function list(holder: Cells, field: string): Cells[] {
  const items = holder[field] ?? [];
  if (Array.isArray(items) && items.every(isRecord)) return items;
  throw malformed(`${field} must be a list of objects.`);
}

/** An id of the wrong length, or all zeroes, stands for none. */
function spanOf(...ids: [trace: unknown, span: unknown]) {
  const hex = ids.map((id) => (Buffer.isBuffer(id) ? id.toString("hex") : asText(id)?.toLowerCase())).join("-");
  return /^(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}$/.test(hex) ? hex : undefined;
}

/** A 64-bit integer comes as digits, a number, a bigint or protobuf's Long. */
function integerOf(value: unknown) {
  const digits = isLong(value) ? String(value) : asText(value);
  return digits && /^-?\d{1,20}$/.test(digits) ? BigInt(digits) : undefined;
}

function timeOf(value: unknown) {
  const nanoseconds = integerOf(value);
  return nanoseconds && nanoseconds > 0 ? new Date(Number(nanoseconds / 1_000_000n)) : undefined;
}

const attributesOf = (holder: Cells, field = "attributes"): Cells =>
  Object.fromEntries(list(holder, field).map(({ key, value }) => [asText(key) ?? "", valueOf(value)]));

function valueOf(any: unknown): unknown {
  for (const [kind, value] of Object.entries(asRecord(any))) {
    if (value === null) continue;
    switch (kind) {
      case "stringValue":
      case "boolValue":
        return value;
      case "doubleValue":
        return Number(asText(value));
      case "intValue": {
        const integer = integerOf(value);
        return Number.isSafeInteger(Number(integer)) ? Number(integer) : (integer ?? null);
      }
      case "arrayValue":
        return list(asRecord(value), "values").map(valueOf);
      case "kvlistValue":
        return attributesOf(asRecord(value), "values");
      case "bytesValue":
        return Buffer.isBuffer(value) ? value.toString("base64") : value;
    }
  }
  return null;
}
