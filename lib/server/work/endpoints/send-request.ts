import { fetch } from "undici";
import type { Prisma } from "@/lib/server/platform/db";
import { dispatcherFor } from "./proxy";
import { errorIn, readRefusal, type Setback } from "./refusals";

type Request = { path: string; body: unknown; secret: string | null; signal?: AbortSignal };

/** `billed` is true where the model may have done the work, though no usable reply came. */
export type Attempt = { kind: "reply"; body: unknown } | (Setback & { billed?: boolean });

/** What a connection fails with once the request may have been read. */
const BROKEN_OFF = ["UND_ERR_SOCKET", "ECONNRESET", "UND_ERR_RES_CONTENT_LENGTH_MISMATCH"];

const rootCause = (error: Error): NodeJS.ErrnoException =>
  error.cause instanceof Error ? rootCause(error.cause) : error;

function parseBody(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One attempt at a request. It never throws. The time-out covers the reply's body too. */
export async function sendRequest(
  { name, url, timeoutSeconds }: Prisma.EndpointModel,
  { path, body: sent, secret, signal }: Request,
): Promise<Attempt> {
  const timeout = AbortSignal.timeout(Math.round(timeoutSeconds * 1000));
  try {
    const response = await fetch(url + path, {
      method: "POST",
      headers: {
        accept: "application/json",
        "content-type": "application/json",
        ...(secret && { authorization: `Bearer ${secret}` }),
      },
      body: JSON.stringify(sent),
      redirect: "manual",
      dispatcher: dispatcherFor(url),
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    const text = await response.text();
    const body = parseBody(text);
    if (!response.ok || errorIn(body))
      return {
        ...readRefusal(name, { status: response.status, headers: response.headers, body, text }),
        status: response.status,
      };
    if (body === undefined) return { kind: "fault", reason: `The reply of ${name} is not JSON.`, billed: true };
    return { kind: "reply", body };
  } catch (error) {
    if (signal?.aborted) return { kind: "aborted", reason: "It was stopped.", billed: true };
    const lost = { kind: "fault", retry: true, billed: true } as const;
    if (timeout.aborted) return { ...lost, reason: `${name} did not answer within ${timeoutSeconds} s.` };
    const { code = "", message } = rootCause(error as Error);
    if (BROKEN_OFF.includes(code) && !message.includes("before secure TLS"))
      return { ...lost, reason: `The connection to ${name} broke off.` };
    return { kind: "trouble", reason: `The connection to ${name} failed: ${message || code}.`, retry: true };
  }
}
