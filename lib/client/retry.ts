/** When and how long to wait before a call is tried again: for programs, the command line and the browser. */

import { SERVER_BUSY } from "@/lib/common/limits";
import { retryAfterMs } from "@/lib/common/retry-after";
import type { TouchstoneError } from "./error";

const FIRST_WAIT_MS = 250;
const LONGEST_BACKOFF_MS = 8_000;
const LONGEST_ASKED_MS = 60 * 60_000;
const BUSY_PATIENCE_MS = 5 * 60_000;

/** A busy server is at work on others' requests, and this one's turn will come. So it is waited for by the clock. */
export const isWorthWaiting = ({ code }: TouchstoneError, firstTriedAt: number) =>
  code === SERVER_BUSY && Date.now() - firstTriedAt < BUSY_PATIENCE_MS;

/** What the answer's `Retry-After` asks, plus a pause that doubles with each try. */
export function waitAfter(tries: number, answer?: Response, longestMs = LONGEST_BACKOFF_MS) {
  const backoff = Math.min(FIRST_WAIT_MS * 2 ** tries, longestMs) * (0.5 + Math.random() / 2);
  return (answer ? retryAfter(answer) : 0) + backoff;
}

const retryAfter = ({ headers }: Response) => retryAfterMs(headers.get("retry-after"), Date.now()) ?? 0;

/** Past an hour, the caller is better served by the refusal than by a call that seems to hang. */
export const asksTooLongAWait = (answer: Response) => retryAfter(answer) > LONGEST_ASKED_MS;

export function pause(ms: number, signal?: AbortSignal) {
  return new Promise<void>((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => (clearTimeout(timer), reject(signal?.reason));
    const timer = setTimeout(() => (signal?.removeEventListener("abort", abort), resolve()), ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
