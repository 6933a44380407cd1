import { isFields, type Fields } from "./fields";

/** `rest`, here and in a message, holds every field that is not drawn otherwise, so that nothing is hidden. */
export type Part = { rest: Fields } & (
  | { kind: "content" | "reasoning"; value: unknown }
  | { kind: "call" | "result"; name: string | null; id: string | null; value: unknown; failed?: boolean }
  | { kind: "media"; type: string }
);

/** `speaker` is the role as it was written, and `role` its usual name. */
export type Message = { role: string; speaker: string; name: string | null; parts: Part[]; rest: Fields };

const list = (value: unknown) => (value == null || value === "" ? [] : Array.isArray(value) ? value : [value]);
const typeOf = ({ type }: Fields) => (typeof type === "string" ? type : "");

/** Removes and returns the first of these fields that fits. */
function takeIf<Value>(fits: (value: unknown) => value is Value, rest: Fields, names: string[]) {
  const name = names.find((it) => fits(rest[it]));
  if (name === undefined) return undefined;
  const value = rest[name] as Value;
  delete rest[name];
  return value;
}
const take = (rest: Fields, ...names: string[]) => takeIf((it) => it != null, rest, names);
const takeText = (rest: Fields, ...names: string[]) => takeIf((it) => typeof it === "string", rest, names) ?? null;

const ROLES = new Map([
  ["human", "user"],
  ["ai", "assistant"],
  ["gpt", "assistant"],
  ["model", "assistant"],
  ["function", "tool"],
]);

const CALL = /^(tool_use|(custom_)?tool[_-]call|function_call)$/;
const RESULT = /^(tool[_-]result|tool_call_response|(function|custom_tool)_call_output)$/;
/** The fields in which OpenAI and Gemini nest a call or a result. */
const WRAPPERS = ["function", "custom", "functionCall", "functionResponse"];

function toolPart(kind: "call" | "result", part: Fields): Part {
  const rest = { ...part };
  const wrapper = WRAPPERS.find((it) => isFields(part[it]));
  const inner = wrapper ? (rest[wrapper] = { ...(part[wrapper] as Fields) }) : rest;
  const type = typeOf(part);
  if (CALL.test(type) || RESULT.test(type) || type === "function" || type === "custom") delete rest.type;
  if (typeof rest.is_error === "boolean" && kind === "result") delete rest.is_error;
  const value =
    kind === "call"
      ? take(inner, "arguments", "input", "args")
      : take(inner, "response", "result", "output", "content");
  const id = takeText(rest, "tool_use_id", "call_id", "toolCallId", "id") ?? takeText(inner, "id");
  const name = takeText(inner, "name", "toolName", "function");
  return { kind, name, id, value, failed: part.is_error === true, rest };
}

function readPart(part: unknown): Part {
  const whole: Part = { kind: "content", value: part, rest: {} };
  if (!isFields(part)) return whole;
  const type = typeOf(part);
  if (CALL.test(type) || isFields(part.functionCall)) return toolPart("call", part);
  if (RESULT.test(type) || isFields(part.functionResponse)) return toolPart("result", part);
  const rest = { ...part };
  takeText(rest, "type");
  if (/^(thinking|reasoning)$/.test(type))
    return { kind: "reasoning", value: take(rest, "thinking", "reasoning", "text", "content"), rest };
  if (/image|audio|video|^(blob|uri|file)$/.test(type)) return { kind: "media", type, rest };
  const isText = type.endsWith("text") || (!type && Object.keys(part).length === 1);
  const value = isText ? takeText(rest, "text", "content") : null;
  return value === null ? whole : { kind: "content", value, rest };
}

/** ShareGPT writes a role as `from`, and content as `value`. */
function fromShareGpt(message: Fields): Fields {
  const { from, value, ...rest } = message;
  const isTurn = typeof from === "string" && /^(human|gpt|user|assistant|system)$/.test(from) && value !== undefined;
  return isTurn && !("role" in rest || "content" in rest) ? { role: from, content: value, ...rest } : message;
}

function readMessage(message: unknown): Message | null {
  if (!isFields(message)) return null;
  const type = typeOf(message);
  if (!message.role && (CALL.test(type) || RESULT.test(type))) {
    const part = readPart(message);
    const role = part.kind === "call" ? "assistant" : "tool";
    return { role, speaker: role, name: null, parts: [part], rest: {} };
  }
  const { content, parts, tool_calls, function_call, ...rest } = fromShareGpt(message);
  const speaker = takeText(rest, "role") ?? (/^(human|ai|system|tool)$/.test(type) ? takeText(rest, "type") : null);
  if (!speaker || [content, parts, tool_calls, function_call].every((it) => it === undefined)) return null;
  const role = ROLES.get(speaker.toLowerCase()) ?? speaker.toLowerCase();
  const name = takeText(rest, "name");
  const calls = [...list(tool_calls), ...list(function_call)].map((call) =>
    isFields(call) ? toolPart("call", call) : readPart(call),
  );
  if (role === "tool" && parts === undefined) {
    const result: Part = { kind: "result", name, id: takeText(rest, "tool_call_id"), value: content, rest: {} };
    return { role, speaker, name: null, parts: [result, ...calls], rest };
  }
  return { role, speaker, name, parts: [...[...list(content), ...list(parts)].map(readPart), ...calls], rest };
}

/** A transcript as OpenAI, Anthropic, Gemini, LangChain, ShareGPT, Inspect or OpenTelemetry write one, or else null. */
export function readChat(value: unknown): Message[] | null {
  const messages: Message[] = [];
  for (const item of list(value)) {
    const message = readMessage(item);
    if (!message) return null;
    messages.push(message);
  }
  return messages.length ? messages : null;
}
