import { stringifyJson } from "@/lib/json";
import { quote } from "@/lib/problem";
import type { VerdictValue } from "@/lib/schemas/evidence";
import type { LabelColumn, Mapping } from "@/lib/schemas/import";
import { isBlank, remembered } from "./columns";
import { readNumber } from "./numbers";
import { FileFault, type Answer } from "./row";

const SPELLINGS: Record<VerdictValue, string[]> = {
  pass: ["pass", "passed", "yes", "true", "1", "correct"],
  fail: ["fail", "failed", "no", "false", "0", "incorrect"],
  "insufficient-evidence": [
    "insufficient-evidence",
    "insufficient evidence",
    "insufficient_evidence",
    "abstained",
    "cannot-judge",
  ],
  error: ["error"],
};
const KNOWN = new Map(
  Object.entries(SPELLINGS).flatMap(([verdict, words]) => words.map((word) => [word, verdict as VerdictValue])),
);

export const plainWord = remembered((word) => word.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " "));

/** Without a full stop, or the .0 that pandas puts on whole numbers in a column with gaps. */
const bareWord = remembered((word) => word.replace(/[.!]$/, "").replace(/^(\d+)[.,]0{1,2}$/, "$1"));

export const wordOf = (value: unknown) => (typeof value === "string" ? value : stringifyJson(value));

export type Judgement = { verdict: VerdictValue; score?: number; caveat?: string };
type Given = Pick<Answer, "value" | "score" | "meaning" | "caveat">;

/** How one column's cells are read. The reader gives null for an empty cell, and throws for a word that it does not know. */
export function judgementReader(
  { values = {}, passAt }: Pick<LabelColumn, "values" | "passAt">,
  decimalMark?: Mapping["decimalMark"],
) {
  const own = new Map(Object.entries(values).map(([word, verdict]) => [plainWord(word), verdict]));

  function read({ value, score, meaning, caveat }: Given): Judgement | null {
    if (isBlank(value)) return null;
    if (Array.isArray(value)) return readChoices(value);
    const word = plainWord(wordOf(value));
    const mapped = own.has(word) ? own.get(word) : own.get(bareWord(word));
    if (mapped !== undefined) return mapped && { verdict: mapped, score };
    const known = meaningOf(word);
    if (known && passAt === undefined) return { verdict: known, score };
    const number = score ?? readNumber(value, decimalMark);
    if (passAt !== undefined && number !== undefined)
      return { verdict: number >= passAt ? "pass" : "fail", score: number };
    const verdict = known ?? meaning;
    if (verdict) return { verdict, score, caveat };
    throw unknownWord(wordOf(value).trim(), number !== undefined);
  }

  /** Several choices on one question make a verdict only if they agree. */
  function readChoices(choices: unknown[]) {
    const [first, ...others] = choices.flatMap((value) => read({ value }) ?? []);
    if (others.every(({ verdict }) => verdict === first!.verdict)) return first ?? null;
    throw new FileFault(`The choices ${quote(wordOf(choices))} mean different verdicts.`);
  }

  function unknownWord(word: string, isNumber: boolean) {
    const advice = isNumber
      ? "For a column of scores, set the lowest score that passes (passAt)."
      : "Say what it means under values, or correct the cell.";
    const what = passAt === undefined ? "is not a verdict" : "is neither a score nor a verdict";
    return new FileFault(`${quote(word)} ${what}. ${advice}`, word.length <= 200 ? { word } : {});
  }

  return read;
}

/** What a word means with no `values` to say so. */
export function meaningOf(word: string): VerdictValue | undefined {
  return KNOWN.get(bareWord(plainWord(word)));
}
