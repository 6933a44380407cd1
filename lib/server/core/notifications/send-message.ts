import { retryAfterMs } from "@/lib/common/retry-after";
import { DAY_MS } from "@/lib/common/time";
import { signatureHeaders } from "@/lib/rules/webhook-message";

const TIMEOUT_SECONDS = 10;
const LONGEST_PAUSE_MS = DAY_MS;

/** Standard Webhooks recommends slowing down after these, whether or not they say for how long. */
const OVERLOADED = { statuses: [429, 502, 504], pauseMs: 15_000 };

export type Sent = {
  delivered: boolean;
  outcome: string;
  /** The receiver answered 410: it wants no more messages. */
  gone?: boolean;
  /** The receiver wants no message before then. */
  pausedUntil?: Date;
};

/** One attempt. The body of the answer is never read or kept, and a redirect is a failure. It throws only on `signal`. */
export async function sendMessage(
  { url, secret }: { url: string; secret: string },
  { messageId, body }: { messageId: string; body: string },
  { now, signal }: { now: Date; signal?: AbortSignal },
): Promise<Sent> {
  signal?.throwIfAborted();
  const started = performance.now();
  const ending = new AbortController();
  const end = () => ending.abort();
  const timer = setTimeout(end, TIMEOUT_SECONDS * 1000);
  signal?.addEventListener("abort", end);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        "user-agent": "Touchstone",
        ...signatureHeaders(secret, messageId, body, now),
      },
      body,
      redirect: "manual",
      signal: ending.signal,
    });
    await response.body?.cancel();
    return readAnswer(response, now.getTime() + Math.round(performance.now() - started));
  } catch (error) {
    signal?.throwIfAborted();
    const { name, cause } = error as Error & { cause?: { code?: string; message?: string } };
    const outcome = ending.signal.aborted
      ? `The receiver did not answer within ${TIMEOUT_SECONDS} seconds.`
      : `The receiver could not be reached (${cause?.code ?? cause?.message ?? name}).`;
    return { delivered: false, outcome };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
  }
}

function readAnswer({ ok, status, headers }: Response, answeredAt: number): Sent {
  const answered = `The receiver answered ${status}`;
  if (ok) return { delivered: true, outcome: `${answered}.` };
  if (status === 410) return { delivered: false, gone: true, outcome: `${answered}, so the webhook was switched off.` };
  if (status < 400) return { delivered: false, outcome: `${answered}, and redirects are not followed.` };
  const asked = retryAfterMs(headers.get("retry-after"), answeredAt);
  const pauseMs = asked ?? (OVERLOADED.statuses.includes(status) ? OVERLOADED.pauseMs : 0);
  return {
    delivered: false,
    outcome: asked ? `${answered}, and asked for a wait.` : `${answered}.`,
    pausedUntil: pauseMs ? new Date(answeredAt + Math.min(pauseMs, LONGEST_PAUSE_MS)) : undefined,
  };
}
