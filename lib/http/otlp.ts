import { z } from "zod";
import { parseJson } from "@/lib/common/json";
import { LIMITS, SERVER_BUSY } from "@/lib/common/limits";
import { isProblem, Problem, quote } from "@/lib/common/problem";
import { decodeRequest, encode } from "@/lib/importers/otlp/protobuf";
import { readTelemetry } from "@/lib/importers/otlp/read-telemetry";
import type { Receipt } from "@/lib/importers/otlp/receipt";
import type { Signal } from "@/lib/importers/otlp/records";
import type { ApiRequest } from "./exchange";
import { readBytes, readGzip } from "./read-body";

const PROTOBUF = "application/x-protobuf";
const JSON_TYPE = "application/json";
/** OTLP spends three or four levels on each level of an attribute's value. */
const JSON_DEPTH = 2 * LIMITS.jsonDepth;

/**
 * Troubles that pass. OTLP has an exporter drop its batch on any status but 429, 502, 503 and 504, and Python's drops
 * it on 429 too. Exporters give up after some ten seconds, so the wait that they are asked for is short.
 */
const PASSING = [SERVER_BUSY, "disk_full", "database_unavailable"];

const isProtobuf = ({ headers }: ApiRequest) => headers.get("content-type")?.toLowerCase().startsWith(PROTOBUF);

/** How one signal's OTLP/HTTP requests are read and answered: each in its own encoding, refusals too. */
export const otlp = (signal: Signal) => ({
  reader: {
    content: { [PROTOBUF]: z.file(), [JSON_TYPE]: z.record(z.string(), z.unknown()) },
    // A body that cannot be read is refused by the use case, which first notes why for the task's page.
    read: async (request: ApiRequest) => ({
      read: await readRequest(signal, request).catch((error: unknown) => {
        if (isProblem(error) && error.code !== SERVER_BUSY) return error;
        throw error;
      }),
    }),
  },
  writer: {
    mediaTypes: [PROTOBUF, JSON_TYPE],
    write({ partialSuccess }: Receipt, request: ApiRequest) {
      if (isProtobuf(request)) return asProtobuf(encode("Response", { partialSuccess }));
      if (!partialSuccess) return Response.json({});
      const { rejected, errorMessage } = partialSuccess;
      const count = signal === "traces" ? "rejectedSpans" : "rejectedLogRecords";
      return Response.json({ partialSuccess: { [count]: String(rejected), errorMessage } });
    },
    // The protocol wants a Status, whose readers pass over fields that they do not know.
    refuse(error: { code: string; message: string }, given: ResponseInit, request: ApiRequest) {
      const init = PASSING.includes(error.code) ? { status: 503, headers: { "retry-after": "2" } } : given;
      return isProtobuf(request)
        ? asProtobuf(encode("Status", { message: error.message.toWellFormed() }), init)
        : Response.json({ message: error.message, error }, init);
    },
  },
});

async function readRequest(signal: Signal, request: ApiRequest) {
  const bytes = await unpack(request);
  const decoded = isProtobuf(request)
    ? decodeRequest(signal, bytes)
    : parseJson(new TextDecoder().decode(bytes) || "{}", JSON_DEPTH);
  return readTelemetry(signal, decoded);
}

const asProtobuf = (bytes: Uint8Array<ArrayBuffer>, init: ResponseInit = {}) =>
  new Response(bytes, { ...init, headers: { ...init.headers, "content-type": PROTOBUF } });

async function unpack(request: ApiRequest) {
  const encoding = request.headers.get("content-encoding")?.toLowerCase() ?? "identity";
  if (encoding === "identity") return readBytes(request);
  if (encoding !== "gzip") {
    throw new Problem(400, "invalid_encoding", `The body may be compressed with gzip, not with ${quote(encoding)}.`);
  }
  return readGzip(request);
}
