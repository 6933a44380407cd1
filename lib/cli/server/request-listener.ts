import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { answerAuth, AUTH_ROOT } from "@/lib/http/auth/answer-auth";
import { API_ROOT } from "@/lib/http/match-route";
import { routes } from "@/lib/http/routes";
import { serve } from "@/lib/http/serve";
import { checkReadiness } from "@/lib/server/main/check-readiness";
import type { Database } from "@/lib/server/platform/db";
import { log } from "@/lib/server/platform/log/log";

export type Listener = (incoming: IncomingMessage, outgoing: ServerResponse) => Promise<void>;
type Handler = (request: Request) => Promise<Response>;
type Options = {
  database: Database;
  /** Aborted when the server begins to stop. */
  stopping: AbortSignal;
  /** Next, which answers whatever is not the API, sign-in or the health check. */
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
    if (path.startsWith(`${API_ROOT}/`)) return (request) => serve(routes, context(), request);
    if (path.startsWith(`${AUTH_ROOT}/`)) return (request) => answerAuth(context(), request);
    if (path === "/api/health") return health;
  }

  return async (incoming, outgoing) => {
    outgoing.setHeaders(SECURITY_HEADERS);
    const handler = handlerOf(incoming.url!.split("?", 1)[0]!);
    try {
      if (!handler) await pages(incoming, outgoing);
      else if (!METHODS.includes(incoming.method!)) outgoing.writeHead(405).end();
      else await send(await handler(toRequest(incoming)), outgoing);
    } catch (error) {
      const callerLeft = (error as NodeJS.ErrnoException).code === "ERR_STREAM_PREMATURE_CLOSE";
      if (!callerLeft) log.error({ err: error }, "answer cut short");
      // Breaking the connection keeps a caller from taking part of an answer for the whole.
      if (outgoing.headersSent) outgoing.destroy();
      else outgoing.writeHead(500).end();
    }
  };
}

function toRequest(incoming: IncomingMessage) {
  const { url, method, headers } = incoming;
  const init = { method, headers, body: method === "GET" || method === "HEAD" ? null : incoming, duplex: "half" };
  return new Request(`http://localhost${url}`, init as RequestInit);
}

async function send({ status, headers, body }: Response, outgoing: ServerResponse) {
  for (const [name, value] of headers) outgoing.appendHeader(name, value);
  outgoing.writeHead(status);
  await pipeline(body ?? [], outgoing);
}
