/** When and how long to wait before a call is tried again: for programs, the command line and the browser. */

import { SERVER_BUSY } from "@/lib/common/limits";
import type { TouchstoneError } from "./error";

const FIRST_WAIT_MS = 250;
const LONGEST_BACKOFF_MS = 8_000;
const BUSY_PATIENCE_MS = 5 * 60_000;

/** A busy server is at work on others' requests, and this one's turn will come. So it is waited for by the clock. */
export const isWorthWaiting = ({ code }: TouchstoneError, firstTriedAt: number) =>
  code === SERVER_BUSY && Date.now() - firstTriedAt < BUSY_PATIENCE_MS;

/** What the answer's `Retry-After` asks, plus a pause that doubles with each try. */
export function waitAfter(tries: number, answer?: Response, longestMs = LONGEST_BACKOFF_MS) {
  const backoff = Math.min(FIRST_WAIT_MS * 2 ** tries, longestMs) * (0.5 + Math.random() / 2);
  return (answer ? retryAfter(answer) : 0) + backoff;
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
