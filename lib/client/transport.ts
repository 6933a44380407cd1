import { withQuery, type Query } from "@/lib/common/paths";
import { TouchstoneError } from "./error";

export interface ClientOptions {
  /** The console's address, such as https://touchstone.example.com */
  url: string;
  apiKey: string;
  /** How often a call is tried again after 429, 502, 503, 504 or a lost connection. Default 4. */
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
}

const RETRIED = [0, 429, 502, 503, 504];
const FIRST_WAIT_MS = 250;
const LONGEST_BACKOFF_MS = 30_000;

/** Gives the answer to a call that succeeded. Only for calls that may be repeated with no further effect. */
export async function send(options: ClientOptions, method: string, path: string, { query, body }: Call = {}) {
  const { apiKey, retries = 4, onRetry, signal } = options;
  const url = new URL(withQuery(`${options.url.replace(/\/+$/, "")}/api/v1${path}`, query));
  for (let tries = 0; ; tries++) {
    const sent = body?.();
    const headers = new Headers({ authorization: `Bearer ${apiKey}`, ...(sent && { "content-type": sent.type }) });
    // To be able to follow a redirect, fetch would keep a copy of the whole upload in memory.
    const init = { method, headers, signal, body: sent?.content, duplex: "half", redirect: "error" } as const;
    const answer = await fetch(url, init).catch((error: Error) => error);
    signal?.throwIfAborted();
    if (answer instanceof Response && answer.ok) return answer;

    const error = answer instanceof Response ? await refusal(answer) : unreachable(url, answer);
    if (tries >= retries || !RETRIED.includes(error.status)) throw error;
    const asked = answer instanceof Response ? retryAfter(answer) : 0;
    const backoff = Math.min(FIRST_WAIT_MS * 2 ** tries, LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
    onRetry?.(error, asked + backoff);
    await pause(asked + backoff, signal);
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

/** The header holds seconds or a date. */
function retryAfter({ headers }: Response) {
  const value = headers.get("retry-after") ?? "";
  return Math.max(0, /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now() || 0);
}

export function pause(ms: number, signal?: AbortSignal) {
  return new Promise<void>((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => (clearTimeout(timer), reject(signal?.reason));
    const timer = setTimeout(() => (signal?.removeEventListener("abort", abort), resolve()), ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
