import { isFields, type Fields } from "./shapes";

export type Part =
  | { kind: "content" | "reasoning"; value: unknown }
  | { kind: "call" | "result"; name: string | null; id: string | null; value: unknown; failed?: boolean }
  | { kind: "media"; type: string };

/** `rest` holds every field that is not drawn as a part, so that nothing of a message is hidden. */
export type Message = { role: string; name: string | null; parts: Part[]; rest: Fields };

const text = (value: unknown) => (typeof value === "string" ? value : null);
const list = (value: unknown) => (value == null || value === "" ? [] : Array.isArray(value) ? value : [value]);

const ROLES = new Map([
  ["human", "user"],
  ["ai", "assistant"],
  ["gpt", "assistant"],
  ["model", "assistant"],
  ["function", "tool"],
]);

function toolPart(kind: "call" | "result", part: Fields): Part {
  const inner = isFields(part.function) ? part.function : part;
  const value =
    kind === "call"
      ? (inner.arguments ?? inner.input ?? inner.args)
      : (part.response ?? part.result ?? part.output ?? part.content);
  const id = part.tool_use_id ?? part.call_id ?? part.toolCallId ?? part.id;
  const name = text(inner.name ?? part.toolName ?? part.function);
  return { kind, name, id: text(id), value, failed: part.is_error === true };
}

const CALL = /^(tool_use|tool[_-]call|function_call)$/;
const RESULT = /^(tool[_-]result|tool_call_response|function_call_output)$/;

function readPart(part: unknown): Part {
  if (!isFields(part)) return { kind: "content", value: part };
  const type = text(part.type) ?? "";
  if (CALL.test(type)) return toolPart("call", part);
  if (RESULT.test(type)) return toolPart("result", part);
  if (isFields(part.functionCall)) return toolPart("call", part.functionCall);
  if (isFields(part.functionResponse)) return toolPart("result", part.functionResponse);
  if (/^(thinking|reasoning)$/.test(type))
    return { kind: "reasoning", value: part.thinking ?? part.reasoning ?? part.text ?? part.content ?? part };
  if (/image|audio|video|^(blob|uri|file)$/.test(type)) return { kind: "media", type };
  const isText = type.endsWith("text") || (!type && Object.keys(part).length === 1);
  return { kind: "content", value: (isText ? text(part.text ?? part.content) : null) ?? part };
}

function readMessage(message: unknown): Message | null {
  if (!isFields(message)) return null;
  if (!message.role && (CALL.test(text(message.type) ?? "") || RESULT.test(text(message.type) ?? ""))) {
    const part = readPart(message);
    return { role: part.kind === "call" ? "assistant" : "tool", name: null, parts: [part], rest: {} };
  }
  const { role: given, name, content, parts, tool_calls, function_call, tool_call_id, ...rest } = message;
  const typed = /^(human|ai|system|tool)$/.test(text(rest.type) ?? "") ? rest.type : null;
  const speaker = text(given ?? typed)?.toLowerCase();
  if (!speaker || [content, parts, tool_calls, function_call].every((it) => it === undefined)) return null;
  if (typed) delete rest.type;
  const role = ROLES.get(speaker) ?? speaker;
  if (role === "tool" && parts === undefined) {
    const result: Part = { kind: "result", name: text(name), id: text(tool_call_id), value: content };
    return { role, name: null, parts: [result], rest };
  }
  const calls = [...list(tool_calls), ...list(function_call)].map((call) =>
    isFields(call) ? toolPart("call", call) : readPart(call),
  );
  return { role, name: text(name), parts: [...[...list(content), ...list(parts)].map(readPart), ...calls], rest };
}

/** A transcript as OpenAI, Anthropic, Gemini, LangChain, Inspect or OpenTelemetry write one, or null if it is none. */
export function readChat(value: unknown): Message[] | null {
  const messages: Message[] = [];
  for (const item of list(value)) {
    const message = readMessage(item);
    if (!message) return null;
    messages.push(message);
  }
  return messages.length ? messages : null;
}
