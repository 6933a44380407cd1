import { entry } from "@/lib/common/collections";
import type { ColumnProfile, ImportProblem } from "@/lib/schemas/import";
import type { VerdictValue } from "@/lib/schemas/ingest";
import { FACT_PREFIX, isBlank } from "./columns";
import { readNumber } from "./numbers";
import { readRows } from "./read-rows";
import { FileFault, isRecord, type Answer, type Cells, type ReadOptions, type Source } from "./row";
import { fingerprint } from "./seen-ids";
import { meaningOf } from "./verdict-text";
import { wordOf } from "./words";

const MOST = { rows: 2_000, characters: 16_000_000, columns: 300, words: 24, depth: 4, examples: 5, problems: 5 };

/** Gathers what is known of one column. */
class Profiler {
  private readonly profile: ColumnProfile;
  private readonly prints = new Set<number>();
  private readonly words = new Map<string, { word: string; count: number; meaning?: VerdictValue }>();
  private readonly numbers: number[] = [];
  private characters = 0;
  /** A column of scores may hold a word such as "error" too. */
  private verdictWords = 0;

  constructor(name: string, source: ColumnProfile["source"]) {
    this.profile = { name, source, filled: 0, distinct: 0, meanLength: 0, words: [], range: null, examples: [] };
  }

  /** Counts a value of the row at `index`, and gives its length. */
  add(index: number, source: ColumnProfile["source"], { value, meaning, technique }: Omit<Answer, "column">) {
    const { profile } = this;
    if (profile.source !== source) profile.source = "both";
    profile.technique ??= technique;
    if (isBlank(value)) return 0;
    const choices = source !== "cell" && Array.isArray(value) ? value : [value];
    const text = choices.map(wordOf).join(", ");
    profile.filled++;
    this.characters += text.length;
    this.prints.add(fingerprint(text));
    if (index < MOST.examples) profile.examples[index] ??= text.length > 300 ? `${text.slice(0, 299)}…` : text;
    for (const word of choices.map((choice) => wordOf(choice).trim())) {
      if (word.length <= 200) entry(this.words, word, () => ({ word, count: 0, meaning })).count++;
    }
    const number = numberIn(value);
    if (number !== undefined) this.numbers.push(number);
    else if (text.length < 30 && meaningOf(text)) this.verdictWords++;
    return text.length;
  }

  finish(rows: number): ColumnProfile {
    const { profile, numbers } = this;
    const numeric = numbers.length > 0 && numbers.length + this.verdictWords >= 0.8 * profile.filled;
    return {
      ...profile,
      distinct: this.prints.size,
      meanLength: this.characters / Math.max(1, profile.filled),
      words: [...this.words.values()].sort((a, b) => b.count - a.count).slice(0, MOST.words),
      range: numeric
        ? { min: numbers.reduce((a, b) => Math.min(a, b)), max: numbers.reduce((a, b) => Math.max(a, b)) }
        : null,
      examples: Array.from({ length: Math.min(rows, MOST.examples) }, (_, at) => profile.examples[at] ?? ""),
    };
  }
}

function numberIn(value: unknown) {
  try {
    return readNumber(value);
  } catch {
    // Only 1,234 and its like throw, and either reading makes it a number.
    return readNumber(value, ",");
  }
}

/** Each field by its path. An object is listed whole, and then field by field. */
function* fields(cells: Cells, prefix = "", depth = 1): Generator<[string, unknown]> {
  for (const [key, value] of Object.entries(cells)) {
    if (value === undefined || !key) continue;
    yield [prefix + key, value];
    if (isRecord(value) && depth < MOST.depth) yield* fields(value, `${prefix}${key}.`, depth + 1);
  }
}

/** What the first rows of a file hold, column by column. */
export async function surveyFile(source: Source, options: ReadOptions) {
  const profilers = new Map<string, Profiler>();
  const problems: ImportProblem[] = [];
  let [rows, characters, complete] = [0, 0, true];
  function count(name: string, from: ColumnProfile["source"], answer: Omit<Answer, "column">) {
    if (name.length > 200 || (profilers.size >= MOST.columns && !profilers.has(name))) return;
    characters += entry(profilers, name, () => new Profiler(name, from)).add(rows, from, answer);
  }
  try {
    for await (const { row, cells, facts, answers = [], fault } of readRows(source, options)) {
      if (rows >= MOST.rows || characters > MOST.characters || problems.length >= MOST.problems) {
        complete = false;
        break;
      }
      if (fault) {
        problems.push({ row, column: null, message: fault });
        continue;
      }
      for (const name of facts ? (["id", "input", "output"] as const) : []) {
        count(FACT_PREFIX + name, "cell", { value: facts![name] });
      }
      for (const [name, value] of fields(cells)) count(name, "cell", { value });
      for (const answer of answers) count(answer.column, answer.person === undefined ? "machine" : "person", answer);
      rows++;
    }
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    problems.push(error.toProblem());
    complete = false;
  }
  return { rows, complete, problems, columns: [...profilers.values()].map((it) => it.finish(rows)) };
}
