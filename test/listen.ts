import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { afterAll, beforeAll } from "vitest";
import { runQueuedJobs } from "@/test/run-queued-jobs";
import { serveFetch } from "./serve";

/** Puts a test console on a loopback port, for programs that speak HTTP. An import runs as soon as it has arrived. */
export function listen(app) {
  const address = { url: "" };
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const body = method === "GET" ? undefined : Readable.toWeb(incoming);
    const request = new Request(address.url + url, { method, headers, body, duplex: "half" });
    const response = await serveFetch(app, request);
    if (response.status === 202) await runQueuedJobs(app.db, app.now);
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    await pipeline(response.body ?? [], outgoing).catch(() => {});
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    address.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterAll(() => server.close().closeAllConnections());
  return address;
}
