import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener } from "node:http";
import { createServer as createTlsServer, type ServerOptions } from "node:https";
import { connect, type AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";

type ReplySchema = { properties: { criteria?: { items: { properties: { criterionId: { enum: string[] } } } } } };
type ChatRequest = {
  messages?: { content: string }[];
  input?: string[];
  response_format?: { json_schema: { schema: ReplySchema } };
};
type Seen = { path?: string; headers: IncomingHttpHeaders; body: ChatRequest; user: string };
type Answer = { status?: number; headers?: Record<string, string>; body?: unknown; stall?: boolean };

/** A chat completion whose message is this text, or this value as JSON. */
export const completion = (content: unknown, choice = {}) => ({
  body: {
    id: "chatcmpl-test",
    object: "chat.completion",
    created: 0,
    model: "test-model",
    choices: [
      {
        index: 0,
        finish_reason: "stop",
        message: {
          role: "assistant",
          refusal: null,
          content: typeof content === "string" ? content : JSON.stringify(content),
        },
        ...choice,
      },
    ],
    usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 },
  },
});

/** A simulated judge: it fails any case that holds the word WRONG, and passes the rest, citing the first thing it may. */
export function byKeyword({ user, body }: Seen) {
  const verdict = user.includes("WRONG") ? "fail" : "pass";
  const ids = body.response_format?.json_schema.schema.properties.criteria?.items.properties.criterionId.enum;
  const evidenceRefs = ids && JSON.parse(user.slice(user.lastIndexOf("may name only: ") + 15)).slice(0, 1);
  const reason = verdict === "fail" ? "It holds the word." : "Nothing is amiss.";
  return completion({
    criteria: ids?.map((criterionId) => ({ criterionId, reason, evidenceRefs, result: verdict })),
    reason,
    verdict,
  });
}

/** Simulated embeddings, listed last first. They know that a text is bad if it holds a ticket whose number 3 divides. */
export function byMeaning({ body: { input = [] } }: Seen) {
  const data = input.map((text, index) => {
    const ticket = Number(/zq(\d+)/.exec(text)?.[1] ?? 1);
    return { object: "embedding", index, embedding: [20, ticket % 3 ? 2 : -2, (ticket % 7) / 7] };
  });
  const tokens = 10 * input.length;
  return {
    body: { object: "list", model: "m", data: data.reverse(), usage: { prompt_tokens: tokens, total_tokens: tokens } },
  };
}

/**
 * A server on loopback that speaks the chat completions protocol. `reply` gives `{status?, headers?, body}` for each
 * request; with `stall`, the headers are sent and the body never is. With `tls`, it speaks https.
 */
export async function startModelServer(
  reply: (request: Seen) => Answer | Promise<Answer> = byKeyword,
  tls?: ServerOptions,
) {
  let open = 0;
  const listener: RequestListener = async (request, response) => {
    const body = (await json(request)) as ChatRequest;
    const seen = {
      path: request.url,
      headers: request.headers,
      body,
      user: body.messages?.at(-1)!.content ?? body.input!.join("\n"),
    };
    mock.requests.push(seen);
    mock.mostAtOnce = Math.max(mock.mostAtOnce, ++open);
    const answer = await mock.reply(seen);
    open--;
    response.writeHead(answer.status ?? 200, { "content-type": "application/json", ...answer.headers });
    if (answer.stall) response.flushHeaders();
    else response.end(typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body));
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const mock = {
    url: `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    reply,
    requests: [] as Seen[],
    mostAtOnce: 0,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return mock;
}

/** A proxy on loopback that tunnels to other ports of it, for those who give `password`. `tunnels` lists what was asked. */
export async function startProxy(password: string) {
  const tunnels: string[] = [];
  const sockets: Duplex[] = [];
  const server = createServer().on("connect", ({ url = "", headers }, client) => {
    tunnels.push(url);
    sockets.push(client.on("error", () => {}));
    if (headers["proxy-authorization"] !== `Basic ${btoa(`user:${password}`)}`)
      return client.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    const target = connect(Number(url.split(":")[1]), "127.0.0.1", () => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      client.pipe(target).pipe(client);
    });
    sockets.push(target.on("error", () => client.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://user:${password}@127.0.0.1:${(server.address() as AddressInfo).port}`,
    tunnels,
    close: () => new Promise((resolve) => (sockets.forEach((it) => it.destroy()), server.close(resolve))),
  };
}
