import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { MANUAL_FILES_ROOT } from "@/lib/common/manual";
import { answerAuth, AUTH_ROOT } from "@/lib/http/auth/answer-auth";
import { releaseBody } from "@/lib/http/bytes-in-flight";
import type { Answer, ApiRequest } from "@/lib/http/exchange";
import { API_ROOT } from "@/lib/http/match-route";
import { routes } from "@/lib/http/routes";
import { serve } from "@/lib/http/serve";
import { checkReadiness } from "@/lib/server/main/check-readiness";
import type { Database } from "@/lib/server/platform/db";
import { cancelWith } from "@/lib/server/platform/db/cancellation";
import { log } from "@/lib/server/platform/log/log";
import { answerManualFile } from "./manual-files";

export type Listener = (incoming: IncomingMessage, outgoing: ServerResponse) => Promise<void>;
type Handler = (request: ApiRequest, callerLeft: AbortSignal) => Promise<Answer>;
type Options = {
  database: Database;
  /** Aborted when the server begins to stop. */
  stopping: AbortSignal;
  /** Next, which answers whatever is not the API, sign-in, the health check or a file of the manual. */
  pages: Listener;
};

// The content security policy needs a nonce for each page, so it is in proxy.ts.
const SECURITY_HEADERS = new Map([
  ["x-content-type-options", "nosniff"],
  ["x-frame-options", "DENY"],
  ["x-dns-prefetch-control", "off"],
  ["referrer-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
  ["permissions-policy", "camera=(), microphone=(), geolocation=()"],
]);

const METHODS = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"];

/** Every request passes through here, in development and in production. */
export function requestListener({ database, stopping, pages }: Options): Listener {
  const context = () => ({ db: database.db, now: new Date() });

  async function health() {
    const status = await checkReadiness(database, stopping);
    return Response.json({ status }, { status: status === "ready" ? 200 : 503 });
  }

  function handlerOf(path: string): Handler | undefined {
    if (path.startsWith(`${API_ROOT}/`)) return (request, signal) => serve(routes, { ...context(), signal }, request);
    if (path.startsWith(`${AUTH_ROOT}/`))
      return (request) => answerAuth(context(), request).finally(() => releaseBody(request));
    if (path === "/api/health") return health;
    if (path.startsWith(MANUAL_FILES_ROOT)) return () => answerManualFile(path);
  }

  return async (incoming, outgoing) => {
    outgoing.setHeaders(SECURITY_HEADERS);
    const path = incoming.url!.split("?", 1)[0]!;
    const handler = handlerOf(path);
    const callerLeft = whenCallerLeaves(outgoing);
    // A write goes on without its caller, and so does a sign-in, whose GET writes.
    const isRead = incoming.method === "GET" && path.startsWith(`${API_ROOT}/`);
    try {
      if (!handler) await pages(incoming, outgoing);
      else if (!METHODS.includes(incoming.method!)) outgoing.writeHead(405).end();
      else {
        const answer = async () => send(await handler(toRequest(incoming), callerLeft), outgoing);
        await (isRead ? cancelWith(callerLeft, answer) : answer());
      }
    } catch (error) {
      if (!callerLeft.aborted) log.error({ err: error }, "answer cut short");
      // Breaking the connection keeps a caller from taking part of an answer for the whole.
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(500).end();
    }
  };
}

function whenCallerLeaves(outgoing: ServerResponse): AbortSignal {
  const left = new AbortController();
  outgoing.once("close", () => outgoing.writableFinished || outgoing.errored || left.abort());
  return left.signal;
}

function toRequest(incoming: IncomingMessage): ApiRequest {
  const method = incoming.method!;
  const hasBody = method !== "GET" && method !== "HEAD" && incoming.headers["content-length"] !== "0";
  return {
    method,
    url: `http://localhost${incoming.url}`,
    headers: new Headers(incoming.headers as Record<string, string>),
    body: hasBody ? incoming.iterator({ destroyOnReturn: false }) : null,
  };
}

async function send({ status, headers, body }: Answer, outgoing: ServerResponse) {
  for (const [name, value] of headers) outgoing.appendHeader(name, value);
  outgoing.statusCode = status;
  if (body === null || typeof body === "string") outgoing.end(body);
  // Only a download is made as it is sent. Any other answer is whole already, and a pipeline would slow it.
  else if (outgoing.hasHeader("content-disposition")) await pipeline(body, outgoing.writeHead(status));
  else outgoing.end(await buffer(body));
}
