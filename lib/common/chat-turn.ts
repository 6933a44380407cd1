import { isFields } from "./fields";
import { formatList } from "./format";
import { readChat, type Message } from "./read-chat";

/** Where the requests and replies of OpenAI, Anthropic, Gemini, Ollama and LangChain keep their messages. */
const HOLDERS = "messages conversation conversations contents choices candidates message content input output".split(
  " ",
);
const DEEPEST = 4;
const ASIDES = ["system", "developer", "tool"];

/** The messages in a value, which may be wrapped in a request or a reply, or saved as text. */
function findChat(value: unknown, depth = 0): Message[] | null {
  if (depth > DEEPEST) return null;
  if (typeof value === "string") {
    try {
      return /^\s*[[{]/.test(value) ? findChat(JSON.parse(value), depth + 1) : null;
    } catch {
      return null;
    }
  }
  if (Array.isArray(value)) {
    // Among the messages there may be other items, such as a model's reasoning.
    const messages = value.flatMap((item) => readChat(item) ?? []);
    return messages.length ? messages : findChat(value[0], depth + 1);
  }
  if (!isFields(value)) return null;
  return HOLDERS.reduce((found, name) => found ?? findChat(value[name], depth + 1), readChat(value));
}

const textOf = ({ parts }: Message) =>
  parts
    .flatMap((part) => (part.kind === "content" && part.value != null ? [part.value] : []))
    .map((value) => (typeof value === "string" ? value : JSON.stringify(value)))
    .join("\n")
    .trim();

/** A turn's words or, where it has none, the tools that it calls or the media that it holds. */
function describe(message: Message) {
  const tools = message.parts.flatMap((part) => (part.kind === "call" ? (part.name ?? "a tool") : []));
  const media = message.parts.flatMap((part) => (part.kind === "media" ? `[${part.type}]` : []));
  return textOf(message) || (tools.length ? `Calls ${formatList([...new Set(tools)])}` : media.join(" "));
}

/**
 * The turn that stands for a chat in a list: the user's last for an input, and the assistant's last for an output.
 * Null if the value is no chat.
 */
export function chatTurn(value: unknown, side: "input" | "output"): string | null {
  const turns = findChat(value)?.map((message) => ({ role: message.role, words: describe(message) }));
  if (!turns) return null;
  const spoken = turns.filter(({ words }) => words);
  const last = (role: string) => spoken.findLast((it) => it.role === role);
  // Speakers may have names of their own, such as "customer" and "agent".
  const others = spoken.filter(({ role }) => role !== "user" && !ASIDES.includes(role));
  const turn = side === "input" ? (last("user") ?? others[0] ?? spoken[0]) : (last("assistant") ?? others.at(-1));
  return turn?.words ?? "";
}
