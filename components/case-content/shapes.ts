import { parse, stringify } from "lossless-json";
import { isFields, type Fields } from "@/lib/common/fields";

const DIFF = /^(?:diff --git |--- .*\r?\n\+\+\+ .*\r?\n@@ |@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@)/m;
const FENCE = /^ {0,3}(?:```|~~~)/m;
const MARKDOWN = [
  FENCE,
  /^#{2,6} \S|^# \S.*\r?\n\r?\n/m,
  /^ {0,3}[-*] \S.*\r?\n {0,3}[-*] \S/m,
  /^\|? ?:?-{3,}:? ?\|/m,
  /(?:^|\s)\*\*[^\s*][^*\n]{0,200}\*\*/,
  /\]\(https?:\/\//,
  /(?:^|\s)`[^`\n]{1,200}`/,
];

/** Text counts as Markdown only on a clear sign, so that a stray star or hash restyles nothing. */
export function textKind(text: string): "diff" | "markdown" | "plain" {
  const start = text.slice(0, 20_000);
  const [diff, fence] = [start.search(DIFF), start.search(FENCE)];
  if (diff !== -1 && (fence === -1 || diff < fence)) return "diff";
  return MARKDOWN.some((sign) => sign.test(start)) ? "markdown" : "plain";
}

const STRING_OR_SPACE = /"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g;
const compact = (json: string) =>
  json.replace(STRING_OR_SPACE, (token) => (token.startsWith('"') ? JSON.stringify(JSON.parse(token)) : ""));

/**
 * JSON that was saved as text, as in a spreadsheet's cell or a tool's arguments, with its numbers as they were written.
 * Anything else comes back as it is, and so does JSON whose keys reading would drop or reorder.
 */
export function unwrapJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    const read = parse(value);
    return stringify(read) === compact(value) ? read : value;
  } catch {
    return value;
  }
}

/** Cuts a document at blank lines outside code fences, so that each piece can be drawn when it comes into view. */
export function splitDocument(text: string, size: number): string[] {
  const pieces = [""];
  let fenced = false;
  let afterBlank = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (afterBlank && !fenced && /^\S/.test(line) && pieces.at(-1)!.length >= size) pieces.push("");
    if (FENCE.test(line)) fenced = !fenced;
    afterBlank = line.trim() === "";
    pieces[pieces.length - 1] += line;
  }
  return pieces;
}

const STEP_KEYS = /^(thought|reasoning|action|action_input|tool|tool_input|tool_name|observation|step)$/i;

/** An agent's steps: objects of which most name a thought, an action or an observation. */
export function isTrajectory(value: unknown): value is Fields[] {
  if (!Array.isArray(value) || !value.every(isFields)) return false;
  return value.filter((step) => Object.keys(step).some((key) => STEP_KEYS.test(key))).length > value.length / 2;
}
