import protobuf from "protobufjs/light.js";
import { LIMITS } from "@/lib/common/limits";
import { isProblem, Problem, tooLarge } from "@/lib/common/problem";
import type { Signal } from "./records";

const one = (id: number, type: string) => ({ id, type });
const many = (id: number, type: string) => ({ id, type, rule: "repeated" });

/** The fields of OTLP's messages that are read or written here. The decoder skips the rest. */
const MESSAGES = {
  traces: { resourceSpans: many(1, "ResourceSpans") },
  ResourceSpans: { resource: one(1, "Resource"), scopeSpans: many(2, "ScopeSpans") },
  ScopeSpans: { scope: one(1, "Scope"), spans: many(2, "Span") },
  Span: {
    traceId: one(1, "bytes"),
    spanId: one(2, "bytes"),
    parentSpanId: one(4, "bytes"),
    name: one(5, "string"),
    startTimeUnixNano: one(7, "fixed64"),
    endTimeUnixNano: one(8, "fixed64"),
    attributes: many(9, "KeyValue"),
    droppedAttributesCount: one(10, "uint32"),
    events: many(11, "Event"),
    links: many(13, "Link"),
    status: one(15, "SpanStatus"),
  },
  SpanStatus: { code: one(3, "int32") },
  Event: { timeUnixNano: one(1, "fixed64"), name: one(2, "string"), attributes: many(3, "KeyValue") },
  Link: { traceId: one(1, "bytes"), spanId: one(2, "bytes") },

  logs: { resourceLogs: many(1, "ResourceLogs") },
  ResourceLogs: { resource: one(1, "Resource"), scopeLogs: many(2, "ScopeLogs") },
  ScopeLogs: { scope: one(1, "Scope"), logRecords: many(2, "LogRecord") },
  LogRecord: {
    timeUnixNano: one(1, "fixed64"),
    body: one(5, "AnyValue"),
    attributes: many(6, "KeyValue"),
    traceId: one(9, "bytes"),
    spanId: one(10, "bytes"),
    observedTimeUnixNano: one(11, "fixed64"),
    eventName: one(12, "string"),
  },

  Resource: { attributes: many(1, "KeyValue") },
  Scope: { name: one(1, "string") },
  KeyValue: { key: one(1, "string"), value: one(2, "AnyValue") },
  AnyValue: {
    stringValue: one(1, "string"),
    boolValue: one(2, "bool"),
    intValue: one(3, "int64"),
    doubleValue: one(4, "double"),
    arrayValue: one(5, "ArrayValue"),
    kvlistValue: one(6, "KeyValueList"),
    bytesValue: one(7, "bytes"),
  },
  ArrayValue: { values: many(1, "AnyValue") },
  KeyValueList: { values: many(1, "KeyValue") },

  Response: { partialSuccess: one(1, "PartialSuccess") },
  PartialSuccess: { rejected: one(1, "int64"), errorMessage: one(2, "string") },
  Status: { message: one(2, "string") },
};

// Read as proto2, a score of 0 is told from no score, and one malformed character does not cost the whole batch.
const root = protobuf.Root.fromJSON({
  nested: Object.fromEntries(Object.entries(MESSAGES).map(([name, fields]) => [name, { edition: "proto2", fields }])),
});

/** Two bytes can make an object of a hundred, so the size of a body does not bound the memory that it takes. */
class CountingReader extends protobuf.BufferReader {
  fields = 0;

  override tag() {
    if (++this.fields > LIMITS.protobufFields) {
      throw tooLarge(`A request may hold ${LIMITS.protobufFields.toLocaleString("en")} fields. Send smaller batches.`);
    }
    return super.tag();
  }
}

/** An export request, with the field names of its JSON form. A field that was not sent is not an own property. */
export function decodeRequest(signal: Signal, bytes: Buffer): unknown {
  try {
    return root.lookupType(signal).decode(new CountingReader(bytes));
  } catch (error) {
    if (isProblem(error)) throw error;
    throw new Problem(400, "invalid_otlp", `This is not an OTLP request for ${signal}: ${(error as Error).message}.`);
  }
}

export const isLong = (value: unknown): boolean => value instanceof protobuf.util.Long;

export const encode = (type: "Response" | "Status", value: object) =>
  new Uint8Array(root.lookupType(type).encode(value).finish());
