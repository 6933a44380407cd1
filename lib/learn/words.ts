/** Past this, a text's beginning and end stand for it, so that one huge case costs no more than a long one. */
const MAX_CHARACTERS = 12_000;

/** Scripts that put no space between words. Each character is a word, so word pairs are character pairs. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}`;
const WORD = new RegExp(
  String.raw`[${UNSPACED}\p{Extended_Pictographic}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])+(?:'[a-z]+)?`,
  "gu",
);
/** The same words, several times faster, in a text that is all ASCII. */
const ASCII_WORD = /[a-z0-9]+(?:'[a-z]+)?/g;

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
const isMessage = (value: unknown): value is Record<string, unknown> => isRecord(value) && "role" in value;

/** The text of any JSON value. A message gives what it says, and any other object its keys and values. */
export function textOf(value: unknown): string {
  const parts: string[] = [];
  for (const pending = [value]; pending.length;) {
    const next = pending.pop();
    if (next === null || next === undefined) continue;
    if (!isRecord(next)) parts.push(String(next));
    else for (const part of partsOf(next).toReversed()) pending.push(part);
  }
  return parts.join("\n");
}

function partsOf(value: Record<string, unknown>): unknown[] {
  if (Array.isArray(value)) return value;
  if (Object.hasOwn(value, "role") && ("content" in value || "parts" in value || "tool_calls" in value))
    return [value.content, value.parts, value.refusal, value.tool_calls];
  if (value.type === "text") return [value.text ?? value.content];
  return Object.entries(value).flat();
}

/** Of a chat, the turns that the worker wrote, the last first: that is the reply, and its opening matters most. */
export function replyOf(output: unknown): unknown {
  const turns = isRecord(output) && "messages" in output ? output.messages : output;
  if (!Array.isArray(turns) || !turns.every(isMessage)) return output;
  const own = turns.filter(({ role }) => role === "assistant" || role === "model");
  return own.length ? own.reverse() : turns;
}

export function wordsOf(text: string): string[] {
  const half = MAX_CHARACTERS / 2;
  const read = text.length > MAX_CHARACTERS ? `${text.slice(0, half)} ${text.slice(-half)}` : text;
  if (/^[\0-\x7f]*$/.test(read)) return read.toLowerCase().match(ASCII_WORD) ?? [];
  return read.normalize("NFKC").toLowerCase().replaceAll("’", "'").match(WORD) ?? [];
}

const BETWEEN_UNSPACED = new RegExp(`(?<=[${UNSPACED}]) (?=[${UNSPACED}])`, "gu");

/** Words as a person would write them together. One that runs on, as encoded data does, is cut. */
export const phraseOf = (words: string[]) =>
  words
    .map((word) => word.replace(/^(.{40}).+/u, "$1…"))
    .join(" ")
    .replace(BETWEEN_UNSPACED, "");
