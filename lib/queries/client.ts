/** The console's one way to call its own API. Addresses are those of the route table, without `/api/v1`. */

import { TouchstoneError } from "@/lib/client/error";
import { isWorthWaiting, pause, waitAfter } from "@/lib/client/retry";
import { encodeSegment, withQuery, type Query } from "@/lib/common/paths";
import { placeInWords } from "@/lib/schemas/plain-messages";
import type { Address, Answer, Exactly, Input, InputThen, JsonAddress, UploadAddress, UrlInput } from "./api-types";
import { randomKey, withRequestKey } from "./request-keys";

/** Fills the path's parameters from the input. The `rest` of the input is the query or the body. */
export function locate(address: Address, input: object = {}) {
  const [method, pattern = ""] = address.split(" ");
  const rest: Query = { ...input };
  const path = pattern.replaceAll(/\{(\w+)\}/g, (_, name: string) => {
    const value = rest[name];
    delete rest[name];
    return encodeSegment(String(value));
  });
  return { method, path: `/api/v1${path}`, rest };
}

/** The address of a call, for a download link. */
export function apiUrl<A extends Address, Given extends UrlInput<A>>(
  address: A,
  ...[input]: InputThen<UrlInput<A>, Exactly<Given, UrlInput<A>>>
) {
  const { path, rest } = locate(address, input);
  return withQuery(path, rest);
}

/** A proxy in front of the console answers in its own words, not in our envelope. */
export function refusal(status: number, body: { error?: Partial<TouchstoneError> } | null) {
  const { code = "unexpected", message = `The server answered ${status}.`, details } = body?.error ?? {};
  // A program is told the place of a fault as a JSON Pointer, and a person in words.
  const plain = message.replace(/^\/\S*(?=: )/, placeInWords);
  return new TouchstoneError(status, code, plain, details);
}

type CallOptions = { signal?: AbortSignal; content?: Blob | FormData; idempotencyKey?: string };

/** These only read, or are meant to be sent many times over. */
const UNKEYED = /^GET |^POST \/review\/|\/(preview|read)$/;

/** Makes a call whose input has been checked by the caller's own signature. Screens use `api` and the hooks. */
export async function send<A extends JsonAddress>(address: A, input: object = {}, options: CallOptions = {}) {
  const { content, idempotencyKey } = options;
  if (idempotencyKey || UNKEYED.test(address) || "dryRun" in input) return fetchAnswer(address, input, options);
  const body = content instanceof Blob ? await content.text() : content && randomKey();
  return withRequestKey(JSON.stringify([address, input, body]), (key) =>
    fetchAnswer(address, input, { ...options, idempotencyKey: key }),
  );
}

async function fetchAnswer<A extends JsonAddress>(address: A, input: object, options: CallOptions) {
  const firstTriedAt = Date.now();
  for (let tries = 0; ; tries++) {
    const response = await fetchOnce(address, input, options);
    if (response.ok) return (response.status === 204 ? null : await response.json()) as Answer<A>;
    const error = refusal(response.status, await response.json().catch(() => null));
    if (!isWorthWaiting(error, firstTriedAt)) throw error;
    await pause(waitAfter(tries, response), options.signal);
  }
}

async function fetchOnce(address: JsonAddress, input: object, { signal, content, idempotencyKey }: CallOptions) {
  const { method, path, rest } = locate(address, input);
  const headers: Record<string, string> = idempotencyKey ? { "idempotency-key": idempotencyKey } : {};
  const request =
    method === "GET" || (method === "DELETE" && !Object.keys(rest).length) || content
      ? fetch(withQuery(path, rest), { method, signal, headers, body: content })
      : fetch(path, {
          method,
          signal,
          headers: { ...headers, "content-type": "application/json" },
          body: JSON.stringify(rest),
        });
  const response = await request.catch((cause: unknown) => {
    if (signal?.aborted) throw cause;
    throw new TouchstoneError(
      0,
      "unreachable",
      "The server could not be reached. Check your connection and try again.",
    );
  });
  if (response.status === 401) {
    const here = location.pathname + location.search;
    location.assign(withQuery("/sign-in", { next: here === "/" ? null : here }));
  }
  return response;
}

/**
 * Resolves to the answer's JSON, or to null for a 204, and rejects with a TouchstoneError.
 *
 *     api("POST /tasks/{task}/fallbacks", { task, evaluator, reason })
 */
export function api<A extends JsonAddress, Given extends Input<A>>(
  address: A,
  ...[input, options]: InputThen<Input<A>, Exactly<Given, Input<A>>, [options?: Omit<CallOptions, "content">]>
): Promise<Answer<A>> {
  return send(address, input, options);
}

/** Sends a body that is not JSON, as it is and under its own type. */
export function upload<A extends UploadAddress, Given extends UrlInput<A>>(
  address: A,
  content: Blob | FormData,
  ...[input]: InputThen<UrlInput<A>, Exactly<Given, UrlInput<A>>>
): Promise<Answer<A>> {
  return send(address, input, { content });
}
