import { withQuery, type Query } from "@/lib/common/paths";
import { TouchstoneError } from "./error";
import { asksTooLongAWait, isWorthWaiting, pause, waitAfter } from "./retry";

export interface ClientOptions {
  /** The console's address, such as https://touchstone.example.com */
  url: string;
  apiKey: string;
  /**
   * How often a call is tried again after 429, 502, 503, 504 or a lost connection. Default 4. Unless it is 0, a busy
   * server is also waited for, up to five minutes.
   */
  retries?: number;
  /** Called before each wait. */
  onRetry?: (error: TouchstoneError, waitMs: number) => void;
  /** Ends every call and wait of this client. */
  signal?: AbortSignal;
}

export interface Call {
  query?: Query;
  /** Made anew for each try, since a stream can be sent only once. */
  body?: () => { type: string; content: BodyInit };
  /** For a call that would otherwise act again when it is repeated. */
  idempotencyKey?: string;
}

const RETRIED = [0, 429, 502, 503, 504];
const LONGEST_BACKOFF_MS = 30_000;

const mayPass = ({ status, code }: TouchstoneError) => RETRIED.includes(status) || code === "in_progress";

/** Gives the answer to a call that succeeded. Only for calls that may be repeated with no further effect. */
export async function send(options: ClientOptions, method: string, path: string, call: Call = {}) {
  const { query, body, idempotencyKey } = call;
  const { apiKey, retries = 4, onRetry, signal } = options;
  const url = new URL(withQuery(`${options.url.replace(/\/+$/, "")}/api/v1${path}`, query));
  const firstTriedAt = Date.now();
  for (let tries = 0, failures = 0; ; tries++) {
    const sent = body?.();
    const headers = new Headers({ authorization: `Bearer ${apiKey}`, ...(sent && { "content-type": sent.type }) });
    if (idempotencyKey) headers.set("idempotency-key", idempotencyKey);
    // To be able to follow a redirect, fetch would keep a copy of the whole upload in memory.
    const init = { method, headers, signal, body: sent?.content, duplex: "half", redirect: "error" } as const;
    const answer = await fetch(url, init).catch((error: Error) => error);
    signal?.throwIfAborted();
    if (answer instanceof Response && answer.ok) return answer;

    const error = answer instanceof Response ? await refusal(answer) : unreachable(url, answer);
    const isBusy = retries > 0 && isWorthWaiting(error, firstTriedAt);
    if (!isBusy && (failures++ >= retries || !mayPass(error))) throw error;
    const response = answer instanceof Response ? answer : undefined;
    if (response && asksTooLongAWait(response)) throw error;
    const waitMs = isBusy ? waitAfter(tries, response) : waitAfter(failures - 1, response, LONGEST_BACKOFF_MS);
    onRetry?.(error, waitMs);
    await pause(waitMs, signal);
  }
}

async function refusal(response: Response) {
  // A proxy in front of the console answers in its own words.
  const body = (await response.json().catch(() => null)) as { error?: Partial<TouchstoneError> } | null;
  const { code = "unexpected", message = `${response.url} answered ${response.status}.`, details } = body?.error ?? {};
  return new TouchstoneError(response.status, code, message, details);
}

function unreachable(url: URL, error: Error) {
  const { message, code } = (error.cause ?? error) as Error & { code?: string };
  if (message === "unexpected redirect") {
    return new TouchstoneError(300, "redirected", `${url.origin} redirects. Give the console's final address.`);
  }
  return new TouchstoneError(0, "unreachable", `Cannot reach ${url.origin}: ${message || code}.`);
}
