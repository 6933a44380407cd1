import { storedString } from "@/lib/schemas/stored";

const STRING_START = /^"(?:[^"\\]|\\[^u]|\\u.{4})*/u;
const TURN = /"role":"(?:user|assistant)","content":(?=")/;

/**
 * Stored JSON text that was cut at `cutAt`, as something to read: a string's own text, a transcript's first words, or
 * else the JSON.
 */
export function preview(stored: string | null, cutAt: number) {
  if (stored === null) return "";
  const turn = stored.startsWith('"') ? null : TURN.exec(stored);
  const words = STRING_START.exec(turn ? stored.slice(turn.index + turn[0].length) : stored)?.[0];
  return (words ? storedString(`${words}"`) : stored) + (stored.length >= cutAt ? "…" : "");
}
