import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import { packagePath } from "@/lib/server/platform/config/package-root";
import type { Settings } from "@/lib/server/platform/config/settings";
import type { Listener } from "./request-listener";

/** Starts Next, which serves the pages: those of the build or, in development, the source with hot reloading. */
export async function startPages(server: Server, { host, port }: Settings, dev: boolean): Promise<Listener> {
  const dir = packagePath(dev ? "." : "dist/console");
  if (!dev) await restoreBuildConfig(dir);
  // Next takes over each request with an Upgrade header on the server that it is given. Only hot reloading needs that,
  // and it would leave unanswered the API calls of a client that offers HTTP/2 by that header, as Java's does.
  const httpServer = dev ? server : createServer();
  const { default: next } = await import("next");
  const app = next({ dev, dir, hostname: host, port, httpServer });
  await app.prepare();
  return app.getRequestHandler();
}

/** As Next's own standalone server does, so that the package needs neither next.config.js nor the tools that read it. */
async function restoreBuildConfig(dir: string) {
  const { config } = JSON.parse(await readFile(`${dir}/.next/required-server-files.json`, "utf8")) as {
    config: object;
  };
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
}
