import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { watchRefusedUploads } from "./refused-uploads";

test("a stop closes an upload that has had its answer, and leaves one that has not", async () => {
  const server = createServer(({ url }, outgoing) => url === "/refused" && outgoing.writeHead(503).end());
  const closeRefused = watchRefusedUploads(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  async function sendHalf(path) {
    const client = connect(server.address().port, "127.0.0.1").on("error", () => {});
    client.write(`POST ${path} HTTP/1.1\r\nhost: localhost\r\ncontent-length: 8\r\n\r\nhalf`);
    const [{ socket }] = await once(server, "request");
    if (path === "/refused") await once(client, "data");
    return socket;
  }
  const sockets = [await sendHalf("/running"), await sendHalf("/refused")];
  server.closeIdleConnections();
  expect(sockets.map(({ destroyed }) => destroyed)).toEqual([false, false]);
  closeRefused();
  expect(sockets.map(({ destroyed }) => destroyed)).toEqual([false, true]);
});
