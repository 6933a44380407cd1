import { createHash } from "node:crypto";
import { digestOf } from "@/lib/common/digest";
import { canonicalJson } from "@/lib/common/json";
import { Problem } from "@/lib/common/problem";
import type { KeyedRequest } from "@/lib/server/platform/idempotency/keyed-requests";
import type { IncomingFile } from "@/lib/server/work/imports/upload";
import type { ApiRequest } from "./exchange";
import type { Route } from "./route";

export const KEY_LENGTH = 255;

/** The routes, by id, whose use cases recognise a repeat by themselves. */
const REPEATABLE = [
  "recordCases",
  "recordVerdicts",
  "askGate",
  "storeAndAskGate",
  "takeNextCase",
  "saveLabels",
  "declareTask",
];
/** The routes, by id, whose answers may hold a case's text. */
const QUOTING_CASES = [
  "takeNextCase",
  "previewImport",
  "proposeFailureModes",
  "saveRubric",
  "previewPrompt",
  "tryPrompt",
];

/** A route with a writer speaks another protocol, which has its own rule for repeats. */
export const takesKey = ({ method, writer }: Route) => method === "POST" && !writer;

export function idempotencyKeyOf(route: Route, request: ApiRequest): string | null {
  const key = takesKey(route) && request.headers.get("idempotency-key");
  if (!key) return null;
  if (key.length <= KEY_LENGTH) return key;
  throw new Problem(400, "invalid_idempotency_key", `An Idempotency-Key may hold ${KEY_LENGTH} characters.`);
}

/** Describes a request for `actOnce`. The use case must get the `input` given back, whose file is digested as it is read. */
export function keyedRequest(route: Route, key: string, actor: string | undefined, given: object) {
  const { file, ...fields } = given as { file?: IncomingFile };
  const digest = createHash("sha256").update(canonicalJson([route.id, fields]));
  const digested = ({ name, bytes, others }: IncomingFile): IncomingFile => ({
    name,
    bytes: (async function* () {
      digest.update(canonicalJson(name));
      for await (const chunk of bytes) {
        digest.update(chunk);
        yield chunk;
      }
    })(),
    others:
      others &&
      (async function* () {
        for await (const other of others) yield digested(other);
      })(),
  });
  const upload = file && digested(file);
  const request: KeyedRequest = {
    key,
    // With no sign-in, a sender is known only by what it sends, such as an invitation's token.
    sender: actor ?? digestOf(fields),
    repeatable: REPEATABLE.includes(route.id),
    quotesCases: QUOTING_CASES.includes(route.id),
    async fingerprint() {
      if (upload) await drain(upload);
      return digest.digest("hex");
    },
  };
  return { request, input: upload ? { ...fields, file: upload } : given };
}

async function drain({ bytes, others }: IncomingFile) {
  for await (const chunk of bytes) void chunk;
  for await (const other of others ?? []) await drain(other);
}
