import { expect, test } from "vitest";
import { chatTurn } from "./chat-turn";

const TURNS = ["Be brief", "Hello", "Hi", "Refund order 7", "Refunded."];
const chat = (roles, write) => roles.split(" ").map((role, at) => write(role, TURNS[at]));
const USUAL = "system user assistant user assistant";
const plain = chat(USUAL, (role, content) => ({ role, content }));

test.each(
  Object.entries({
    OpenAI: plain,
    "content before role": chat(USUAL, (role, content) => ({ content, role })),
    Anthropic: chat(USUAL, (role, text) => ({ role, content: [{ type: "text", text }] })),
    OpenTelemetry: chat(USUAL, (role, content) => ({ role, parts: [{ type: "text", content }] })),
    Gemini: { contents: chat("system user model user model", (role, text) => ({ role, parts: [{ text }] })) },
    LangChain: { messages: chat("system human ai human ai", (type, content) => ({ type, content })) },
    ShareGPT: { conversations: chat("system human gpt human gpt", (from, value) => ({ from, value })) },
    "a cell of a spreadsheet": JSON.stringify(plain, null, 2),
    "a request": { model: "m", messages: plain },
    "a tool's result in the user's role": plain.toSpliced(
      4,
      0,
      { role: "assistant", content: [{ type: "tool_use", id: "c", name: "refund", input: {} }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "c", content: "done" }] },
    ),
  }),
)("a chat gives its last question and its last answer: %s", (_, value) => {
  expect([chatTurn(value, "input"), chatTurn(value, "output")]).toEqual(["Refund order 7", "Refunded."]);
});

const answer = plain.at(-1);
const call = { type: "function", function: { name: "refund", arguments: "{}" } };

test.each([
  [{ choices: [{ message: answer }] }, "Refunded."],
  [{ candidates: [{ content: { role: "model", parts: [{ text: "Refunded." }] } }] }, "Refunded."],
  [
    {
      output: [
        { type: "reasoning", summary: [] },
        { type: "message", ...answer },
      ],
    },
    "Refunded.",
  ],
  [
    {
      role: "assistant",
      content: [
        { type: "thinking", thinking: "Hm" },
        { type: "text", text: "Yes" },
      ],
    },
    "Yes",
  ],
  [[...plain, { role: "user", content: "Thanks" }], "Refunded."],
  [[...plain.slice(0, -1), { role: "assistant", content: null, tool_calls: [call] }], "Calls refund"],
  [chat("customer agent", (role, content) => ({ role, content })), "Hello"],
  [plain.slice(0, 2), ""],
  [{ role: "admin", name: "Kim" }, null],
  [[1, 2], null],
  ["[not JSON", null],
])("the answer in %j is %j", (value, expected) => expect(chatTurn(value, "output")).toBe(expected));
