import { entry } from "@/lib/common/collections";
import { parseJson } from "@/lib/common/json";
import { asRecord, asRecords, asText, isRecord, type Cells } from "../row";

/** Where attributes cannot be structured, messages come as JSON text. Text that an SDK cut short stays text. */
export function structured(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value ?? null;
  try {
    return parseJson(value);
  } catch {
    return value;
  }
}

/** The list that was flattened into `<prefix>.0.<field>`, `<prefix>.1.<field>` and so on. */
export function flatList(attributes: Cells, prefix: string): Cells[] {
  const items = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(attributes)) {
    if (!key.startsWith(prefix)) continue;
    const [, index, field] = /^\.(\d{1,4})\.(.+)$/.exec(key.slice(prefix.length)) ?? [];
    if (field) entry(items, Number(index), () => []).push([field, value]);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, fields]) => Object.fromEntries(fields));
}

export const withoutNulls = (fields: Cells): Cells =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));

export const textPart = (content: unknown) => ({ type: "text", content });

/** Puts the system's instructions first, unless the messages already begin with some. */
export function withInstructions(input: unknown, instructions: unknown) {
  if (input === null || instructions == null) return input;
  const messages = Array.isArray(input) ? input : [{ role: "user", content: input }];
  const parts = Array.isArray(instructions) ? instructions : [textPart(instructions)];
  const { role, parts: first } = asRecord(messages[0]);
  const isRepeated = role === "system" && asRecords(first)[0]?.content === asRecord(parts[0]).content;
  return isRepeated ? messages : [{ role: "system", parts }, ...messages];
}

const REASONING = /^(reasoning|thinking|redacted[_-](reasoning|thinking))/;
const isReasoning = (part: unknown) => REASONING.test(asText(asRecord(part).type) ?? "");

/** What a model thought is not what its user was shown, so neither a reviewer nor a check should read it as output. */
export function withoutReasoning(messages: unknown): unknown {
  if (!Array.isArray(messages)) return messages;
  return messages.flatMap((message) => {
    if (!isRecord(message) || !("role" in message)) return [message];
    const kept = Object.fromEntries(Object.entries(message).filter(([field]) => !REASONING.test(field)));
    for (const field of ["parts", "content"]) {
      const parts = kept[field];
      if (!Array.isArray(parts)) continue;
      if (parts.every(isReasoning) && !kept.tool_calls) return [];
      kept[field] = parts.filter((part) => !isReasoning(part));
    }
    return [kept];
  });
}

export const callsTool = (messages: unknown) =>
  asRecords(messages).some((it) => it.tool_calls || asRecords(it.parts).some(({ type }) => type === "tool_call"));

export function saysNothing(output: unknown) {
  const said = plain(withoutReasoning(output));
  return said === "" || (Array.isArray(said) && !said.length);
}

/** One message with nothing but text is stored as that text, which is what checks and searches expect to read. */
export function plain(messages: unknown) {
  if (!Array.isArray(messages) || messages.length !== 1) return messages;
  const { role, finish_reason, parts, content, ...rest } = asRecord(messages[0]);
  const [only, ...others] = asRecords(parts ?? content);
  const text = only ? only.type === "text" && !others.length && (only.content ?? only.text) : content;
  return typeof text === "string" && !Object.keys(rest).length ? text : messages;
}
