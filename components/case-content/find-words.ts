import type { MarkedWords } from "@/lib/schemas/marked-words";

function* placesOf(text: string, quote: string) {
  for (let at = text.indexOf(quote); at !== -1; at = text.indexOf(quote, at + 1)) yield at;
}

/** The mark for a stretch of a text, less the white space at its ends. Null if it has nothing else. */
export function markAt(text: string, from: number, to: number): MarkedWords | null {
  const quote = text.slice(from, to).trim();
  if (!quote) return null;
  const end = text.indexOf(quote, from) + quote.length;
  return { quote, occurrence: [...placesOf(text.slice(0, end), quote)].length };
}

/** Where a mark starts, if the text has it. */
export function startOf(text: string, { quote, occurrence }: MarkedWords) {
  let seen = 0;
  for (const at of placesOf(text, quote)) if (++seen === occurrence) return at;
  return undefined;
}

const CONTEXT = 24;

/** The first places where typed words appear, in any letter case and across line breaks. */
export function findWords(text: string, typed: string, limit: number) {
  const words = typed.match(/\S+/g)?.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const found: { mark: MarkedWords; before: string; after: string }[] = [];
  for (const { index, 0: match } of words ? text.matchAll(new RegExp(words.join("\\s+"), "giu")) : []) {
    const end = index + match.length;
    const [before, after] = [text.slice(Math.max(0, index - CONTEXT), index), text.slice(end, end + CONTEXT)];
    if (found.push({ mark: markAt(text, index, end)!, before, after }) === limit) break;
  }
  return found;
}
