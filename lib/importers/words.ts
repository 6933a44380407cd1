import { stringifyJson } from "@/lib/common/json";
import { quote } from "@/lib/common/problem";
import type { LabelColumn } from "@/lib/schemas/import";
import type { VerdictValue } from "@/lib/schemas/ingest";
import { unpackCell } from "./cell-json";
import { isBlank } from "./columns";
import { isMissingWord } from "./missing";
import { numberReader, splitScore } from "./numbers";
import { FileFault, isRecord, type Answer } from "./row";
import { meaningOf, OPPOSITES, plainWord, splitAnswer, usualSpelling } from "./verdict-text";

export const wordOf = (value: unknown) => (typeof value === "string" ? value : stringifyJson(value));

export type Judgement = { verdict: VerdictValue; score?: number; caveat?: string; reason?: string };
type Given = Pick<Answer, "value" | "score" | "meaning" | "caveat"> & {
  /** Set for "NA" in quotes, which is a word. */
  quoted?: boolean;
  /** Set for a choice on a form. "Yes, accurate" is then one word, and no verdict with its reason. */
  chosen?: boolean;
};

/** What scripts write in place of a score when the judge broke or no one labelled the row. */
export const isPlaceholder = (score: number) => [-1, -9, -99, -100, -999, -9999].includes(score);

/**
 * How one column's cells are read. The reader gives null for an empty cell, and throws for a word that it does not
 * know. `onMissing` hears of each word, such as NaN, that it takes for an empty cell.
 */
export function judgementReader(
  { values = {}, passAt, failAt, scale }: Omit<LabelColumn, "column">,
  readNumber = numberReader(),
  onMissing?: (word: string) => void,
) {
  const line = passAt ?? failAt;
  const given = Object.entries(values);
  const own = new Map([
    ...given.map(([word, verdict]) => [usualSpelling(word), verdict] as const),
    ...given.map(([word, verdict]) => [plainWord(word), verdict] as const),
  ]);
  const ownMeaning = (word: string) =>
    own.has(plainWord(word)) ? own.get(plainWord(word)) : own.get(usualSpelling(word));
  const isWord = (word: string) => ownMeaning(word) !== undefined || meaningOf(word);
  // Among words such as Minor and Major, None is one more of them.
  const noneIsWord = given.some(([word]) => /\p{L}/u.test(word) && !meaningOf(word) && !isMissingWord(word));
  let firstOutOf: { text: string; outOf: number } | undefined;

  function read({ value, score, meaning, caveat, quoted, chosen }: Given): Judgement | null {
    if (isBlank(value)) return null;
    const cell = typeof value === "string" && ownMeaning(value) === undefined ? unpackCell(value) : value;
    if (Array.isArray(cell)) return readChoices(cell);
    const { word, reason } = chosen
      ? { word: wordOf(value).trim(), reason: undefined }
      : splitAnswer(wordOf(value), isWord);
    const mapped = ownMeaning(word);
    if (mapped !== undefined) return mapped && { verdict: mapped, score, reason };
    const known = meaningOf(word);
    if (known && line === undefined) return { verdict: known, score, reason };
    const number = score ?? readScore(typeof value === "string" ? word : value);
    if (line !== undefined && number !== undefined) {
      checkScale(number, word);
      return { verdict: number >= line === (failAt === undefined) ? "pass" : "fail", score: number, reason };
    }
    const verdict = known ?? meaning;
    if (verdict) return { verdict, score, caveat, reason };
    if (isMissingWord(word) && !quoted && !(noneIsWord && /^(none|nil)$/i.test(word))) {
      onMissing?.(word);
      return null;
    }
    throw unknownWord(word, number !== undefined, isRecord(cell) ? Object.keys(cell)[0] : undefined);
  }

  /** 90% and 4/5 are 90 and 4, or 0.9 and 0.8 where the line is drawn on a scale of 0 to 1. */
  function readScore(value: unknown) {
    const parts = typeof value === "string" ? splitScore(value) : undefined;
    // 4.500 is four and a half on any usual scale. On one that runs into the thousands, it could be either.
    const number = readNumber(parts?.amount ?? value, (scale?.[1] ?? line ?? 0) >= 1000);
    if (!parts || number === undefined || line === undefined) return number;
    const [text, { outOf }] = [String(value), parts];
    if (scale ? scale[1]! <= 1 : line < 1) return number / outOf;
    if (!scale && line === 1 && outOf !== 1) {
      throw new FileFault(`With a line at 1, ${quote(text)} may be ${number} or ${number / outOf}. Set the scale.`);
    }
    firstOutOf ??= { text, outOf };
    if (firstOutOf.outOf === outOf) return number;
    const both = `${quote(text)} and ${quote(firstOutOf.text)}`;
    throw new FileFault(`${both} are on different scales. To read both as shares, set a line from 0 to 1.`);
  }

  function checkScale(score: number, word: string) {
    const advice = "Say what it means under values, such as error";
    if (scale && (score < scale[0]! || score > scale[1]!)) {
      const message = `${quote(word)} is outside the scale of ${scale[0]} to ${scale[1]}. ${advice}, or widen the scale.`;
      throw new FileFault(message, { word });
    }
    if (!scale && line! > 0 && isPlaceholder(score)) {
      const message = `${quote(word)} often stands for an error or for no answer. ${advice}, or set a scale that holds it.`;
      throw new FileFault(message, { word });
    }
  }

  /** Several choices on one question make a verdict only if they agree. */
  function readChoices(choices: unknown[]) {
    const [first, ...others] = choices.flatMap((value) => read({ value, chosen: true }) ?? []);
    if (others.every(({ verdict }) => verdict === first!.verdict)) return first ?? null;
    throw new FileFault(`The choices ${quote(wordOf(choices))} mean different verdicts.`);
  }

  function unknownWord(word: string, isNumber: boolean, field?: string) {
    if (field !== undefined) {
      return new FileFault(
        `This cell holds JSON. Add the field with the verdict to the column's name, as in ${quote(`.${field}`)}.`,
      );
    }
    const advice = isNumber
      ? "Say what it means under values or, for a column of scores, set the lowest score that passes (passAt)."
      : "Say what it means under values, or correct the cell.";
    const what = line === undefined ? "is not a verdict" : "is neither a score nor a verdict";
    return new FileFault(`${quote(word)} ${what}. ${advice}`, word.length <= 200 ? { word } : {});
  }

  return read;
}

/** The same column read the other way round, as one that says "toxic: yes" must be. `words` are those that it holds. */
export function swapped<Spec extends LabelColumn>(spec: Spec, words: string[]): Spec {
  const { passAt, failAt, values = {} } = spec;
  if ((passAt ?? failAt) !== undefined) return { ...spec, passAt: failAt, failAt: passAt };
  const own = Object.keys(values).map(usualSpelling);
  const usual = words.map(usualSpelling);
  // A word that the first rows lack must turn with its opposite, or it would keep its usual meaning unseen.
  const all = OPPOSITES.filter((pair) => pair.some((word) => usual.includes(word))).flat();
  const meanings = [
    ...all.filter((word) => !own.includes(word)).map((word) => [word, meaningOf(word)] as const),
    ...Object.entries(values),
  ];
  const turned = meanings.map(([word, it]) => [word, it === "pass" ? "fail" : it === "fail" ? "pass" : it]);
  return { ...spec, values: Object.fromEntries(turned) };
}
