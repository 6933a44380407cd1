import type { VerdictValue } from "@/lib/schemas/ingest";
import { remembered } from "./columns";

/** Each word for a pass, and its opposite. */
export const OPPOSITES = [
  ["pass", "fail"],
  ["passed", "failed"],
  ["yes", "no"],
  ["true", "false"],
  ["1", "0"],
  ["correct", "incorrect"],
  ["✓", "✗"],
] as const;

const ABSTENTIONS = ["insufficient-evidence", "insufficient evidence", "insufficient_evidence", "abstained", "abstain"];

const KNOWN = new Map<string, VerdictValue>([
  ...OPPOSITES.flatMap(([pass, fail]) => [[pass, "pass"] as const, [fail, "fail"] as const]),
  ...[...ABSTENTIONS, "cannot-judge", "cannot judge"].map((word) => [word, "insufficient-evidence"] as const),
  ["error", "error"],
]);

const MARK = /^(?:([✓✔✅☑👍])|[✗✘✕✖❌❎☒👎])[\uFE0F\u{1F3FB}-\u{1F3FF}]?/u;

export const plainWord = remembered((word) => word.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " "));

/** One spelling for each word: no full stop, y as yes, any tick as ✓, and not the .0 that pandas puts on whole numbers. */
export const usualSpelling = remembered((word) =>
  plainWord(word)
    .replace(/[.!]$/, "")
    .replace(/^(-?\d+)[.,]0{1,2}$/, "$1")
    .replace(/^y$/, "yes")
    .replace(/^n$/, "no")
    .replace(MARK, (_, tick) => (tick ? "✓" : "✗")),
);

/** What a word means with no `values` to say so. */
export const meaningOf = (word: string) => KNOWN.get(usualSpelling(word));

const HEADING = "(?:final |overall )?(?:verdict|grade|result|decision|judge?ment|label|answer|score|rating)";
const DRESS = "[*_`\"'“”\\[\\]]{0,4}";
const AFTER_HEADING = `${HEADING}${DRESS} ?[:=]${DRESS} ?`;
const ANSWER = "[\\p{L}][\\p{L}_-]{0,24}|-?\\d{1,6}(?:[.,]\\d{1,20})?(?: ?%| ?(?:/|out of) ?\\d{1,4})?";
const LEADING = new RegExp(
  `^(?:#{1,4} )?${DRESS}(${AFTER_HEADING})?${DRESS}(${ANSWER})${DRESS}(?:[.!]?${DRESS}$|[,.:;!]${DRESS}\\s|\\s[-–—]\\s|[–—]| ?\\r?\\n| (?=\\(|because\\b))`,
  "iu",
);
const CLOSING = new RegExp(`(?<=^|[\\n.!] ?)${DRESS}${AFTER_HEADING}${DRESS}(${ANSWER})${DRESS}[.!]?${DRESS}$`, "iu");
const TAGGED = new RegExp(`(?:<${HEADING}>\\s*(${ANSWER})\\s*</${HEADING}>|\\[${HEADING}\\] ?(${ANSWER}))$`, "iu");
/** A line of its own after a finished sentence. After "Hallucination:" it would answer another question. */
const LAST_LINE = new RegExp(`(?<=[.!])\\s*\\n${DRESS}(\\p{L}{1,20})${DRESS}[.!]?$`, "u");
const HEDGE = /^\s*(but|however|although|though|except|partly|partially|mostly)\b/i;
/** A closing verdict is looked for this far from the end. */
const TAIL = 80;

/**
 * The verdict or score in a cell, and the reason beside it, as in "**FAIL**", "Yes, because…", "4/5 - too long" or
 * "…\nVerdict: pass". `isWord` says which words count. A text that holds no such answer is given back whole.
 */
export function splitAnswer(cell: string, isWord: (word: string) => unknown = meaningOf) {
  const text = cell.trim();
  const whole: { word: string; reason?: string } = { word: text };
  if (text.length <= 200 && (isWord(text) || /^[\d.,]*$/.test(text))) return whole;
  const isAnswer = (word: string) => /\d/.test(word) || isWord(word);
  const found = (word: string, reason: string) => ({ word, reason: reason.trim() || undefined });

  const closing = CLOSING.exec(text.slice(-TAIL));
  if (closing && isAnswer(closing[1]!)) return found(closing[1]!, text.slice(0, -closing[0].length));

  const tagged = TAGGED.exec(text.slice(-TAIL));
  const inTag = tagged?.[1] ?? tagged?.[2];
  if (tagged && isAnswer(inTag!)) return found(inTag!, text.slice(0, -tagged[0].length));

  const [, before = "", after = ""] = /^(\p{L}{1,20}) ?(\P{L}{1,4})$/u.exec(text) ?? [];
  if (MARK.test(after) && meaningOf(before) === meaningOf(after) && meaningOf(after)) return found(before, "");

  const mark = MARK.exec(text)?.[0];
  if (mark) {
    const rest = text.slice(mark.length).trim();
    const meant = meaningOf(rest.slice(0, 30));
    return !meant ? found(mark, rest) : meant === meaningOf(mark) ? found(rest, "") : whole;
  }

  const [start = "", heading, word = ""] = LEADING.exec(text.slice(0, 200)) ?? [];
  const reason = text.slice(start.length);
  // "1. The answer…" begins a list, "Yes, but…" is half an answer, and "Yes, no" and "Correct: no, since…" are two.
  const next = LEADING.exec(reason.slice(0, 200).trimStart())?.[2] ?? "";
  const doubtful =
    HEDGE.test(reason) ||
    (reason && !heading && /^[\d.,-]+$/.test(word)) ||
    (reason.length < 30 && isWord(reason)) ||
    (start.includes(":") && !heading && /^\p{L}/u.test(next) && meaningOf(next) && meaningOf(next) !== meaningOf(word));
  if (word && isAnswer(word)) return doubtful ? whole : found(word, reason);

  const last = LAST_LINE.exec(text.slice(-TAIL));
  return last && isWord(last[1]!) ? found(last[1]!, text.slice(0, -last[0].length)) : whole;
}
