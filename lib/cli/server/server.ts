import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener, type Server } from "node:http";
import { isApiCall, relay } from "@/lib/http/relay";
import { packagePath } from "@/lib/server/platform/config/package-root";
import { readSettings, serverEnvironment, type Settings } from "@/lib/server/platform/config/settings";
import { lifecycle, type Started } from "@/lib/server/platform/lifecycle/lifecycle";
import { log } from "@/lib/server/platform/log/log";
import { importApart } from "./import-apart";
import { tuneEngine } from "./tune-engine";

const DRAIN_MS = 15_000;

/** Serves the built console until SIGTERM or SIGINT. The HTTP server is ours, for its time limits and its clean stop. */
export async function serve(): Promise<void> {
  const settings = readSettings();
  tuneEngine({ embedded: !settings.databaseUrl });
  // No other process can open the embedded database.
  if (settings.databaseUrl) lifecycle.importApart = importApart;
  Object.assign(process.env, serverEnvironment(settings), { NODE_ENV: "production", NEXT_MANUAL_SIG_HANDLE: "1" });

  // Node's limit on a whole request would cut a long upload short. A connection that goes silent is dropped instead.
  // Idle connections outlast those of the usual proxies, so that a proxy never sends into one that is closing.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 95_000 });
  server.setTimeout(600_000);
  await listen(server, settings);

  // Standard output is for the log alone, and Next prints lines of its own.
  console.log = console.error;
  // Next says that it is prepared while the console is still starting.
  const started = new Promise<Started>((resolve) => (lifecycle.onStarted = resolve));
  const prepared = startNext(settings);
  server.on("request", async (request, response) => {
    if (!isApiCall(request)) return (await prepared)(request, response);
    await relay((await started).answer, request, response).catch((error: NodeJS.ErrnoException) => {
      // A caller that hangs up is no fault of ours.
      if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") log.error({ err: error }, "answer cut short");
      response.destroy();
    });
  });
  const [{ close }] = await Promise.all([started, prepared]);
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => stop(server, close));
  console.error(`Touchstone is ready at ${settings.url}`);
}

async function listen(server: Server, { host, port }: Settings): Promise<void> {
  await once(server.listen(port, host), "listening").catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "EADDRINUSE" ? "it is in use. Set PORT to another." : cause.message;
    throw new Error(`Cannot listen on port ${port} of ${host}: ${reason}`, { cause });
  });
}

async function startNext({ host, port }: Settings): Promise<RequestListener> {
  const dir = packagePath("dist/console");
  const { config } = JSON.parse(await readFile(`${dir}/.next/required-server-files.json`, "utf8")) as {
    config: object;
  };
  // As Next's own standalone server does: the configuration of the build, with no need of the tools that read it.
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  const { default: next } = await import("next");
  const app = next({ dir, hostname: host, port });
  await app.prepare();
  return app.getRequestHandler();
}

/** Takes no new connection, lets the requests and jobs in hand finish, and closes the database. */
async function stop(server: Server, close: Started["close"]): Promise<void> {
  if (lifecycle.stopping) return;
  lifecycle.stopping = true;
  log.info("stopping");
  setInterval(() => server.closeIdleConnections(), 50);
  setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  // What was acknowledged is on disk, so nothing is lost by leaving a close that hangs.
  setTimeout(() => process.exit(1), 2 * DRAIN_MS);
  await once(server.close(), "close");
  await close();
  log.info("stopped");
  process.exit(0);
}
