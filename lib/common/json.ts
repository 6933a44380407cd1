import { parse as parseLossless } from "lossless-json";
import { configure } from "safe-stable-stringify";
import { LIMITS } from "./limits";
import { invalid, Problem, tooLarge } from "./problem";

const inOrder = configure({ deterministic: false });
const sorted = configure({ deterministic: true });

/** Like JSON.stringify, but writes the bigints that `parseJson` makes. */
export const stringifyJson = (value: unknown): string =>
  typeof value === "string" ? JSON.stringify(value) : (inOrder(value) ?? "null");

/** JSON with sorted keys: equal values give equal text, which is what digests are taken of. */
export const canonicalJson = (value: unknown): string =>
  typeof value === "string" ? JSON.stringify(value) : (sorted(value) ?? "null");

/** Parses JSON from outside. An integer too large for a double, such as a long id, becomes a bigint and stays exact. */
export function parseJson(text: string, maxDepth: number = LIMITS.jsonDepth): unknown {
  const { hasLongInteger } = survey(text, maxDepth);
  try {
    return hasLongInteger
      ? parseLossless(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue })
      : JSON.parse(text);
  } catch (error) {
    throw new Problem(400, "invalid_json", `This is not valid JSON: ${(error as Error).message}`);
  }
}

const parseNumber = (digits: string) =>
  /^-?\d+$/.test(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);

/** One pass outside the strings, so that what is too deep or too many is refused before anything is built from it. */
function survey(text: string, maxDepth: number) {
  let depth = 0;
  let containers = 0;
  let digits = 0;
  let hasLongInteger = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at]!;
    if (char >= "0" && char <= "9") {
      hasLongInteger ||= ++digits === 16 && text[at - 16] !== ".";
      continue;
    }
    digits = 0;
    if (char === '"') at = endOfString(text, at);
    else if (char === "]" || char === "}") depth--;
    else if (char === "[" || char === "{") {
      if (++depth > maxDepth) {
        throw invalid("too_deep", `JSON may be nested ${LIMITS.jsonDepth} deep. This goes deeper at position ${at}.`);
      }
      if (++containers > LIMITS.jsonContainers) {
        const most = LIMITS.jsonContainers.toLocaleString("en");
        throw tooLarge(`JSON may hold ${most} objects and arrays in all. Send it in parts.`);
      }
    }
  }
  return { hasLongInteger };
}

function endOfString(text: string, start: number) {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Free text is stored as JSON text, since PostgreSQL's text holds neither NUL nor a lone surrogate. */
export const toStoredText = (value: unknown) => (value == null ? null : stringifyJson(value));
export const fromStoredText = (stored: string | null | undefined) =>
  stored == null ? null : parseJson(stored, Infinity);
