/** The console's one way to call its own API. Paths are given without the `/api/v1` prefix. */

import { TouchstoneError } from "@/lib/client/error";
import { withQuery, type Query } from "@/lib/common/paths";

/** The address of a call, for a download link. */
export const apiUrl = (path: string, query?: Query) => withQuery(`/api/v1${path}`, query);

interface CallOptions {
  query?: Query;
  signal?: AbortSignal;
}

/** A Blob or FormData is sent as it is, under its own type; anything else as JSON. */
function encode(body: unknown): RequestInit {
  if (body === undefined) return {};
  if (body instanceof Blob || body instanceof FormData) return { body };
  return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
}

/** A proxy in front of the console answers in its own words, not in our envelope. */
export function refusal(status: number, body: { error?: Partial<TouchstoneError> } | null) {
  const { code = "unexpected", message = `The server answered ${status}.`, details } = body?.error ?? {};
  return new TouchstoneError(status, code, message, details);
}

async function call<T>(method: string, path: string, body: unknown, { query, ...init }: CallOptions = {}): Promise<T> {
  const response = await fetch(apiUrl(path, query), { method, ...init, ...encode(body) }).catch((cause: unknown) => {
    if (init.signal?.aborted) throw cause;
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
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return (response.status === 204 ? null : await response.json()) as T;
}

/** Each call resolves to the answer's JSON, or to null for a 204, and rejects with a TouchstoneError. */
export const api = {
  get: <T>(path: string, options?: CallOptions) => call<T>("GET", path, undefined, options),
  post: <T>(path: string, body: unknown = {}, options?: CallOptions) => call<T>("POST", path, body, options),
  put: <T>(path: string, body: unknown) => call<T>("PUT", path, body),
  patch: <T>(path: string, body: unknown) => call<T>("PATCH", path, body),
  delete: <T>(path: string) => call<T>("DELETE", path, undefined),
};
