import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** A webhook receiver on loopback. It answers with each of `statuses` in turn, such as 500 or [429, headers], and then with 200. */
export async function startReceiver(statuses = []) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: await text(request) });
    const [status, headers] = [statuses.shift() ?? 200].flat();
    response.writeHead(status, { location: "/elsewhere", ...headers }).end("what the receiver said");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { origin, url: `${origin}/hooks/private-token`, requests, close };
}
