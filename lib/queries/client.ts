/** The console's one way to call its own API. Paths are given without the `/api/v1` prefix. */

import { TouchstoneError as ApiError } from "@/lib/client/error";
import { withQuery, type Query } from "@/lib/paths";

export { ApiError };
export { taskPath, withQuery, type Query } from "@/lib/paths";

/** The address of a call, for a download link. */
export const apiUrl = (path: string, query?: Query) => withQuery(`/api/v1${path}`, query);

interface CallOptions {
  query?: Query;
  signal?: AbortSignal;
  keepalive?: boolean;
}

/** A Blob or FormData is sent as it is, under its own type; anything else as JSON. */
function encode(body: unknown): RequestInit {
  if (body === undefined) return {};
  if (body instanceof Blob || body instanceof FormData) return { body };
  return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
}

async function toError(response: Response): Promise<ApiError> {
  // A proxy in front of the console answers in its own words, not in our envelope.
  const body = (await response.json().catch(() => null)) as { error?: Partial<ApiError> } | null;
  const { code = "unexpected", message = `The server answered ${response.status}.`, details } = body?.error ?? {};
  return new ApiError(response.status, code, message, details);
}

async function call<T>(method: string, path: string, body: unknown, { query, ...init }: CallOptions = {}): Promise<T> {
  const response = await fetch(apiUrl(path, query), { method, ...init, ...encode(body) }).catch((cause: unknown) => {
    if (init.signal?.aborted) throw cause;
    throw new ApiError(0, "unreachable", "The server could not be reached. Check your connection and try again.");
  });
  if (response.status === 401) {
    const here = location.pathname + location.search;
    location.assign(withQuery("/sign-in", { next: here === "/" ? null : here }));
  }
  if (!response.ok) throw await toError(response);
  return (response.status === 204 ? null : await response.json()) as T;
}

/** Each call resolves to the answer's JSON, or to null for a 204, and rejects with an ApiError. */
export const api = {
  get: <T>(path: string, options?: CallOptions) => call<T>("GET", path, undefined, options),
  post: <T>(path: string, body: unknown = {}, options?: CallOptions) => call<T>("POST", path, body, options),
  put: <T>(path: string, body: unknown, options?: CallOptions) => call<T>("PUT", path, body, options),
  patch: <T>(path: string, body: unknown, options?: CallOptions) => call<T>("PATCH", path, body, options),
  delete: <T>(path: string, body?: unknown, options?: CallOptions) => call<T>("DELETE", path, body, options),
};
