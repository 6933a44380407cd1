import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll } from "vitest";

export const ANSWER = "Yes, in about five days.";
export const THOUGHT = "The user may be in Reykjavik.";

const usage = { prompt_tokens: 9, completion_tokens: 7, total_tokens: 16 };
const toolCalls = [{ id: "call-1", type: "function", function: { name: "look_up", arguments: "{}" } }];

function chat({ tools, messages }) {
  const callsTool = tools && messages.at(-1).role !== "tool";
  const said = callsTool ? { content: null, tool_calls: toolCalls } : { content: ANSWER };
  const message = { role: "assistant", reasoning_content: THOUGHT, ...said };
  const choices = [{ index: 0, message, finish_reason: callsTool ? "tool_calls" : "stop" }];
  return { id: callsTool ? "step-1" : "answer-1", object: "chat.completion", model: "model-1", choices, usage };
}

const CHUNKS = [
  { delta: { role: "assistant", reasoning_content: THOUGHT } },
  { delta: { content: ANSWER.slice(0, 4) } },
  { delta: { content: ANSWER.slice(4) } },
  { delta: {}, finish_reason: "stop" },
].map((choice) => ({
  id: "answer-1",
  object: "chat.completion.chunk",
  model: "model-1",
  choices: [{ index: 0, ...choice }],
}));

const RESPONSE = {
  id: "answer-1",
  object: "response",
  model: "model-1",
  status: "completed",
  output: [
    { id: "rs-1", type: "reasoning", summary: [{ type: "summary_text", text: THOUGHT }] },
    {
      id: "msg-1",
      type: "message",
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text: ANSWER, annotations: [] }],
    },
  ],
};

/**
 * A reasoning model on a loopback port, which uses any tool that it is offered once. The model `broken` answers 500,
 * or streams an error after its first thought.
 */
export function openAiStandIn() {
  const address = { url: "" };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    if (body.stream) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      const chunks = body.model === "broken" ? [CHUNKS[0], { error: { message: "Overloaded" } }] : CHUNKS;
      return response.end(
        [...chunks.map((it) => JSON.stringify(it)), "[DONE]"].map((it) => `data: ${it}\n\n`).join(""),
      );
    }
    response.writeHead(body.model === "broken" ? 500 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(request.url.endsWith("/responses") ? RESPONSE : chat(body)));
  });
  beforeAll(async () => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    address.url = `http://127.0.0.1:${server.address().port}/v1`;
  });
  afterAll(() => server.close().closeAllConnections());
  return address;
}
