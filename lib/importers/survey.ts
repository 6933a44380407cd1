import { entry } from "@/lib/common/collections";
import { nameSchema } from "@/lib/schemas/common";
import type { ColumnProfile, ImportProblem } from "@/lib/schemas/import";
import type { VerdictValue } from "@/lib/schemas/ingest";
import { unpackCell } from "./cell-json";
import { FACT_PREFIX, isBlank } from "./columns";
import { aboutFile } from "./each-file";
import { isMissingWord } from "./missing";
import { NestedFields } from "./nested-fields";
import { numberIn } from "./numbers";
import { readRows } from "./read-rows";
import { FileFault, isRecord, type Answer, type ReadOptions, type Source } from "./row";
import { fingerprint } from "./seen-ids";
import { meaningOf, splitAnswer } from "./verdict-text";
import { wordOf } from "./words";

export const PREVIEW_ROWS = 2_000;

const MOST = {
  rows: PREVIEW_ROWS,
  characters: 16_000_000,
  columns: 300,
  words: 24,
  examples: 5,
  problems: 5,
  texts: 200,
};

const cutShort = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;

/** Gathers what is known of one column. */
class Profiler {
  private readonly profile: ColumnProfile;
  private readonly prints = new Set<number>();
  private readonly answers = new Set<number>();
  private readonly texts: string[] = [];
  private readonly words = new Map<string, { word: string; count: number; meaning?: VerdictValue }>();
  private readonly numbers: number[] = [];
  private characters = 0;
  /** A column of scores may hold a word such as "error" too. */
  private verdictWords = 0;

  constructor(name: string, source: ColumnProfile["source"]) {
    this.profile = {
      name,
      source,
      filled: 0,
      distinct: 0,
      meanLength: 0,
      words: [],
      range: null,
      examples: [],
      cells: [],
    };
  }

  /** Counts a value of the row at `index`, and gives its length. */
  add(index: number, source: ColumnProfile["source"], { value, meaning, technique }: Omit<Answer, "column">) {
    const { profile } = this;
    if (profile.source !== source) profile.source = "both";
    profile.technique ??= technique;
    if (isBlank(value)) return 0;
    const cell = unpackCell(value);
    if (isRecord(cell) || (Array.isArray(cell) && cell.some(isRecord))) profile.nested = true;
    const choices =
      Array.isArray(cell) && !profile.nested ? cell.filter((it) => !isBlank(it)).map(wordOf) : [wordOf(value)];
    const text = choices.join(", ");
    // "Yes, because…" counts as yes.
    const words = choices.map((choice) =>
      Array.isArray(cell) && !/^\[\[/.test(wordOf(value)) ? choice.trim() : splitAnswer(choice).word,
    );
    const short = [...new Set(words)].join(", ");
    if (index < MOST.examples) profile.examples[index] ??= cutShort(text, 300);
    if (index < MOST.texts) this.texts[index] ??= cutShort(text, 200);
    profile.cells[index] ??= cutShort(short, 200);
    for (const word of words)
      if (word.length <= 200) entry(this.words, word, () => ({ word, count: 0, meaning })).count++;
    if (!text || isMissingWord(text)) return text.length;
    profile.filled++;
    this.characters += text.length;
    this.answers.add(fingerprint(short));
    const print = fingerprint(text);
    if (this.prints.has(print)) profile.repeated ??= cutShort(text, 200);
    this.prints.add(print);
    const number = numberIn(words[0]);
    // A number too long to be exact is an id, not a score.
    if (number !== undefined && Math.abs(number) <= Number.MAX_SAFE_INTEGER) this.numbers.push(number);
    else if (short.length < 30 && meaningOf(short)) this.verdictWords++;
    return text.length;
  }

  finish(rows: number): ColumnProfile {
    const { profile, numbers } = this;
    const numeric = numbers.length > 0 && numbers.length + this.verdictWords >= 0.8 * profile.filled;
    const holdsAnswers =
      numeric ||
      this.verdictWords >= profile.filled / 2 ||
      (this.answers.size <= MOST.words && this.characters < 60 * profile.filled);
    const cells = holdsAnswers ? profile.cells : this.texts;
    return {
      ...profile,
      cells: Array.from({ length: holdsAnswers ? rows : Math.min(rows, MOST.texts) }, (_, at) => cells[at] ?? ""),
      distinct: this.answers.size,
      meanLength: this.characters / Math.max(1, profile.filled),
      words: [...this.words.values()].sort((a, b) => b.count - a.count).slice(0, MOST.words),
      range: numeric
        ? { min: numbers.reduce((a, b) => Math.min(a, b)), max: numbers.reduce((a, b) => Math.max(a, b)) }
        : null,
      examples: Array.from({ length: Math.min(rows, MOST.examples) }, (_, at) => profile.examples[at] ?? ""),
    };
  }
}

/** What the first rows of a file hold, column by column. */
export async function surveyFile(source: Source, options: ReadOptions) {
  const profilers = new Map<string, Profiler>();
  const nested = new NestedFields();
  const problems: ImportProblem[] = [];
  let [rows, characters, complete] = [0, 0, true];
  function count(name: string, from: ColumnProfile["source"], answer: Omit<Answer, "column">) {
    // A wide object's fields must not crowd out the row's own columns.
    const room = /[.[]/.test(name) && from === "cell" ? MOST.columns : 2 * MOST.columns;
    // A mapping could not name a column whose name is too long, or holds a NUL.
    if (!profilers.has(name) && (profilers.size >= room || !nameSchema.safeParse(name).success)) return;
    characters += entry(profilers, name, () => new Profiler(name, from)).add(rows, from, answer);
  }
  try {
    for await (const { row, file, cells, facts, answers = [], fault } of readRows(source, options)) {
      if (rows >= MOST.rows || characters > MOST.characters || problems.length >= MOST.problems) {
        complete = false;
        break;
      }
      if (fault) {
        problems.push({ row, column: null, message: aboutFile(file, fault) });
        continue;
      }
      for (const name of facts ? (["id", "input", "output"] as const) : []) {
        count(FACT_PREFIX + name, "cell", { value: facts![name] });
      }
      for (const [name, value] of nested.of(cells)) count(name, "cell", { value });
      for (const answer of answers) count(answer.column, answer.person === undefined ? "machine" : "person", answer);
      rows++;
    }
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    problems.push(error.toProblem());
    complete = false;
  }
  return { rows, complete, problems, columns: nested.choose([...profilers.values()].map((it) => it.finish(rows))) };
}
