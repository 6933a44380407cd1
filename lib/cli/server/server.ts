import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { startConsole } from "@/lib/server/main/start-console";
import { readSettings, serverEnvironment, type Settings } from "@/lib/server/platform/config/settings";
import { log } from "@/lib/server/platform/log/log";
import { forkJob } from "./fork-job";
import { startPages } from "./pages";
import { watchRefusedUploads } from "./refused-uploads";
import { requestListener } from "./request-listener";
import { tuneV8 } from "./tune-v8";

const DRAIN_MS = 15_000;

/** Serves the API and the pages, and runs the jobs, until SIGTERM or SIGINT. */
export async function serve({ dev = false } = {}): Promise<void> {
  const settings = readSettings();
  tuneV8({ embedded: !settings.databaseUrl });
  Object.assign(process.env, serverEnvironment(settings), {
    NODE_ENV: dev ? "development" : "production",
    NEXT_MANUAL_SIG_HANDLE: "1",
  });
  // Standard output is for the log alone, and Next prints lines of its own.
  console.log = console.error;

  const server = await listen(settings);
  const stopping = new AbortController();
  async function start() {
    // A child process runs the built code, which in development may be out of date.
    const { database, endLongPolls, close } = await startConsole(settings, dev ? undefined : forkJob);
    stopping.signal.addEventListener("abort", endLongPolls);
    const pages = await startPages(server, settings, dev);
    return { close, listener: requestListener({ database, pages, stopping: stopping.signal }) };
  }
  const started = start();
  // A request that arrives during the start waits for it.
  server.on("request", async (request, response) => (await started).listener(request, response));
  // The sockets of hot reloading never end by themselves, so a stop would wait for them.
  if (dev) server.on("upgrade", (_, socket) => stopping.signal.addEventListener("abort", () => socket.destroy()));

  const { close } = await started;
  const closeRefusedUploads = watchRefusedUploads(server);
  stopping.signal.addEventListener("abort", () => {
    setInterval(closeRefusedUploads, 50);
    void stop(server, close);
  });
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => stopping.abort());
  console.error(`Touchstone is ready at ${settings.url}`);
}

async function listen({ host, port }: Settings): Promise<Server> {
  // Node's limit on a whole request would cut a long upload short. A connection that goes silent is dropped instead.
  // Idle connections outlast those of the usual proxies, so that a proxy never sends into one that is closing.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 95_000 });
  server.setTimeout(600_000);
  await once(server.listen(port, host), "listening").catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === "EADDRINUSE" ? "it is in use. Set PORT to another." : cause.message;
    throw new Error(`Cannot listen on port ${port} of ${host}: ${reason}`, { cause });
  });
  return server;
}

/** Takes no new connection, lets running requests and jobs finish, and closes the database. */
async function stop(server: Server, close: () => Promise<void>): Promise<void> {
  log.info("stopping");
  setInterval(() => server.closeIdleConnections(), 50);
  setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  // What was acknowledged is on disk, so nothing is lost by exiting during a close that hangs.
  setTimeout(() => process.exit(1), 2 * DRAIN_MS);
  await once(server.close(), "close");
  await close();
  log.info("stopped");
  process.exit(0);
}
