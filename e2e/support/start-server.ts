import { mkdirSync, writeFileSync } from "node:fs";
import { startServer } from "../../test/server";

/** One production server for the whole run, on a free port and an empty data folder, unless E2E_URL names another. */
export default async function setUp() {
  if (process.env.E2E_URL) return;
  const server = await startServer();
  process.env.E2E_SERVER = server.url;
  return async () => {
    await server.stop();
    mkdirSync("test-results", { recursive: true });
    writeFileSync("test-results/server.log", server.output());
  };
}
