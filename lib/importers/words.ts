import { stringifyJson } from "@/lib/common/json";
import { quote } from "@/lib/common/problem";
import type { LabelColumn } from "@/lib/schemas/import";
import type { VerdictValue } from "@/lib/schemas/ingest";
import { isBlank, remembered } from "./columns";
import { numberReader } from "./numbers";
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

const OPPOSITES = SPELLINGS.pass.map((word, at) => [word, SPELLINGS.fail[at]!]);

export const plainWord = remembered((word) => word.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " "));

/** Without a full stop, or the .0 that pandas puts on whole numbers in a column with gaps. */
const bareWord = remembered((word) => word.replace(/[.!]$/, "").replace(/^(\d+)[.,]0{1,2}$/, "$1"));

export const wordOf = (value: unknown) => (typeof value === "string" ? value : stringifyJson(value));

export type Judgement = { verdict: VerdictValue; score?: number; caveat?: string };
type Given = Pick<Answer, "value" | "score" | "meaning" | "caveat">;

/** How one column's cells are read. The reader gives null for an empty cell, and throws for a word that it does not know. */
export function judgementReader(
  { values = {}, passAt, failAt }: Omit<LabelColumn, "column">,
  readScore = numberReader(),
) {
  const line = passAt ?? failAt;
  const own = new Map(Object.entries(values).map(([word, verdict]) => [plainWord(word), verdict]));

  function read({ value, score, meaning, caveat }: Given): Judgement | null {
    if (isBlank(value)) return null;
    if (Array.isArray(value)) return readChoices(value);
    const word = plainWord(wordOf(value));
    const mapped = own.has(word) ? own.get(word) : own.get(bareWord(word));
    if (mapped !== undefined) return mapped && { verdict: mapped, score };
    const known = meaningOf(word);
    if (known && line === undefined) return { verdict: known, score };
    const number = score ?? readScore(value);
    if (line !== undefined && number !== undefined) {
      const high = number >= line;
      return { verdict: high === (failAt === undefined) ? "pass" : "fail", score: number };
    }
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
    const what = line === undefined ? "is not a verdict" : "is neither a score nor a verdict";
    return new FileFault(`${quote(word)} ${what}. ${advice}`, word.length <= 200 ? { word } : {});
  }

  return read;
}

/** What a word means with no `values` to say so. */
export function meaningOf(word: string): VerdictValue | undefined {
  return KNOWN.get(bareWord(plainWord(word)));
}

/** The same column read the other way round, as one that says "toxic: yes" must be. `words` are those that it holds. */
export function swapped<Spec extends LabelColumn>(spec: Spec, words: string[]): Spec {
  const { passAt, failAt, values = {} } = spec;
  if ((passAt ?? failAt) !== undefined) return { ...spec, passAt: failAt, failAt: passAt };
  const own = Object.keys(values).map(plainWord);
  const usual = [...new Set(words.map((word) => bareWord(plainWord(word))))].filter((word) => !own.includes(word));
  // A word that the first rows lack must turn with its opposite, or it would keep its usual meaning unseen.
  const all = new Set(usual.flatMap((word) => OPPOSITES.find((pair) => pair.includes(word)) ?? []));
  const meanings = [...[...all].map((word) => [word, meaningOf(word)] as const), ...Object.entries(values)];
  const turned = meanings.map(([word, it]) => [word, it === "pass" ? "fail" : it === "fail" ? "pass" : it]);
  return { ...spec, values: Object.fromEntries(turned) };
}
