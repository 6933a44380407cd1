import { once } from "node:events";
import { createServer, request } from "node:http";

/** A proxy that gives each request to the next process in turn, so that nothing can rely on reaching one twice. */
export async function startRoundRobin(port: number, running: () => { url: string }[]) {
  let turn = 0;
  const proxy = createServer((incoming, outgoing) => {
    const servers = running();
    const { method, headers } = incoming;
    const target = servers[turn++ % servers.length].url + incoming.url;
    const forwarded = request(target, { method, headers, agent: false }, (answer) => {
      answer.on("error", () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    });
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(port, "127.0.0.1"), "listening");
  return { close: () => proxy.close().closeAllConnections() };
}
