import { entry } from "@/lib/common/collections";
import type { ColumnProfile, LabelColumn, Mapping } from "@/lib/schemas/import";
import type { VerdictValue } from "@/lib/schemas/ingest";
import { looseName } from "../columns";
import { numberIn, numberReader, splitScore } from "../numbers";
import { FileFault } from "../row";
import { meaningOf } from "../verdict-text";
import { isPlaceholder, judgementReader, swapped } from "../words";
import { hints } from "./column-names";

export const findColumn = (columns: ColumnProfile[], name: string | undefined) =>
  columns.find((it) => it.name === name) ?? columns.find((it) => name && looseName(it.name) === looseName(name));

export const wordsIn = ({ words }: ColumnProfile) => words.map(({ word }) => word);

function shareOf({ words, filled }: ColumnProfile, test: (it: ColumnProfile["words"][number]) => unknown) {
  return words.filter(test).reduce((sum, { count }) => sum + count, 0) / (filled || Infinity);
}

/** Whether most of a column's values are verdicts as they stand. */
export const holdsVerdicts = (column: ColumnProfile) =>
  shareOf(column, ({ word, meaning }) => meaning ?? meaningOf(word)) >= 0.6;

/** Unlike yes, true and 1, these words mean the same whatever the column is about. */
export const isOutrightWord = (word: string) =>
  /^(✓ ?|✗ ?)?(pass|fail|correct|incorrect)/i.test(word.normalize("NFKC"));

export const holdsPassAndFail = (column: ColumnProfile) => shareOf(column, ({ word }) => isOutrightWord(word)) >= 0.6;

const OPINION =
  /^(not[ _-]?|un|in|ir|non[ _-]?)?(good|bad|ok|okay|safe|accept(ed|able)?|reject(ed)?|approved?|toxic|relevant|factual|hallucinated|helpful|accurate|right|wrong|poor|valid|grounded|faithful|supported|success|failure)$/i;

/** 0 and 1 are words, even with a stray -1 among them. */
export function holdsScores(column: ColumnProfile) {
  if (!column.range || (column.technique && column.words.every(({ meaning }) => meaning))) return false;
  const others = column.words.filter(({ word }) => !meaningOf(word)).flatMap(({ word }) => numberIn(word) ?? []);
  return !holdsVerdicts(column) || !others.every(isPlaceholder);
}

const holdsFewWords = ({ distinct, meanLength, range }: ColumnProfile) => !range && distinct <= 8 && meanLength < 40;

/** How likely it is that a column holds verdicts, labels or scores: "likely" ones are guessed, "maybe" ones asked about. */
export function looksLikeJudgement(column: ColumnProfile): "likely" | "maybe" | undefined {
  const { name, range } = column;
  const isReason = hints(name, "reason") && !(column.meanLength < 10 && column.distinct > 1 && holdsVerdicts(column));
  if (!column.filled || column.nested || isReason) return undefined;
  if (column.technique || holdsPassAndFail(column)) return "likely";
  if (column.source !== "cell")
    return range || holdsVerdicts(column) ? "likely" : holdsFewWords(column) ? "maybe" : undefined;
  const telling = hints(name, "person", "machine", "gold", "judgement", "bad");
  const inWords = holdsVerdicts(column) || shareOf(column, ({ word }) => OPINION.test(word)) >= 0.6;
  const varies = column.words.length > 1;
  if (hints(name, "aside") || (hints(name, "incidental") && !hints(name, "judgement"))) {
    return telling && inWords && varies ? "maybe" : undefined;
  }
  const isAnswer = inWords || (range && range.max <= 1000);
  if (telling && isAnswer && !hints(name, "progress")) return "likely";
  if (!varies) return undefined;
  const namesAuthor = hints(name, "person") || /judge|verdict|grade/i.test(name);
  if (telling && holdsFewWords(column)) return namesAuthor && !hints(name, "progress") ? "likely" : "maybe";
  return namesAuthor || (isAnswer && (!range || range.max <= 100)) ? "maybe" : undefined;
}

const USUAL_LINES = [
  { top: 1, passAt: 0.5 },
  { top: 5, passAt: 4 },
  { top: 10, passAt: 7 },
  { top: 100, passAt: 70 },
];

/** The smallest usual scale that holds nearly all the scores, so that a stray one is asked about and moves no line. */
function guessScale({ cells, range }: ColumnProfile) {
  const scores = cells.flatMap((cell) => numberIn(cell) ?? []).filter((score) => !isPlaceholder(score));
  const outOf = cells.map(splitScore).find(Boolean)?.outOf;
  const fits = (top: number) => scores.filter((it) => it >= 0 && it <= top).length >= 0.8 * scores.length;
  const usual = USUAL_LINES.find(({ top }) => (outOf ? top === outOf : fits(top)));
  if (!usual) return { passAt: outOf ? 0.5 : Number(((range!.min + range!.max) / 2).toPrecision(2)) };
  const fromOne = (usual.top === 5 || usual.top === 10) && !outOf && scores.every((it) => it >= 1);
  return { passAt: usual.passAt, scale: [fromOne ? 1 : 0, usual.top] };
}

/** How to read a column as a verdict or a label: by its words, or by a line on its scale. */
export function guessAnswerColumn(column: ColumnProfile): LabelColumn {
  const spec = { column: column.name, ...(holdsScores(column) && guessScale(column)) };
  // A tool's own pass is a pass, whatever it checks, and so is the word itself.
  const words = wordsIn(column).filter((word) => !isOutrightWord(word));
  return !column.technique && words.length && hints(column.name, "bad") ? swapped(spec, words) : spec;
}

/** A verdict, null for nothing, or "unknown" if the import would stop. */
export type WordReading = VerdictValue | null | "unknown";

/** What the import would make of each word in a column. */
export function wordReader(
  spec: Omit<LabelColumn, "column">,
  profile: ColumnProfile | undefined,
  { decimalMark }: Mapping,
) {
  const read = judgementReader(spec, numberReader(decimalMark));
  const known = new Map<string, { reading: WordReading }>();
  function readWord(word: string): WordReading {
    try {
      const found = profile?.words.find((it) => it.word === word);
      // The preview has already taken the reason off any word that has one.
      return read({ value: word, meaning: found?.meaning, chosen: Boolean(found) })?.verdict ?? null;
    } catch (error) {
      if (error instanceof FileFault) return "unknown";
      throw error;
    }
  }
  return (word: string) => entry(known, word, () => ({ reading: readWord(word) })).reading;
}
