import type { ColumnProfile, ImportFormat, LabelColumn, Mapping, VerdictColumn } from "@/lib/schemas/import";
import { CASE_FIELDS, machineTechniqueSchema, type CaseField } from "@/lib/schemas/import";
import { FACT_PREFIX, looseName, USUAL_NAMES } from "./columns";
import { meaningOf } from "./verdict-text";
import { swapped } from "./words";

const PERSON =
  /human|annotator|rater|reviewer|labell?er|expert|manual|\bsme\b|\bgold\b|ground truth|^(final |true )?label\b/;
const ONE_OF_SEVERAL = /(\d+|\b[a-e])$/;
const MACHINE =
  /judge|grade|eval|score|verdict|gpt|claude|gemini|llm|prob|classif|rating|relevan|faithful|correct|toxic|halluc/;
const BAD = /^(?!.*\b(no|non|not|free)\b).*(toxic|halluc|unsafe|harmful|violat|jailbr|flagged|\bspam)/;
const EXACT = /exact|\bem\b|match|regex|contains|valid|schema|parses|compiles|\btests?\b/;
const AMOUNT = /latency|cost|token|length|count|duration|\bms\b|price|index|\bid\b/;
const REASONS = [
  "reason",
  "reasoning",
  "rationale",
  "explanation",
  "critique",
  "justification",
  "comment",
  "notes",
  "note",
];
const SCORES = ["score", "prob", "probability", "confidence"];

/** The words of a column's name, as in "human label" for humanLabel. */
const wordsOf = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** A name without the word that only says what kind of column it is, as in judge for judge.verdict. */
export const stemOf = (name: string) =>
  name.replace(/[\s._-]+(verdict|result|pass|passed|score|label|value|grade|decision)$/i, "") || name;

/** Whether nearly all of a column's values are verdicts as they stand. */
export function holdsVerdicts({ words, filled, distinct }: ColumnProfile) {
  const known = words.filter(({ word, meaning }) => meaning ?? meaningOf(word));
  return filled > 0 && distinct <= 12 && known.reduce((sum, { count }) => sum + count, 0) >= 0.6 * filled;
}

/** Where a scale is usually split: the middle of 0 to 1, or 4 of 5. The wizard shows it to be corrected. */
export function usualPassAt({ range }: ColumnProfile) {
  if (!range) return undefined;
  return range.max <= 1 ? 0.5 : range.max <= 5 ? 4 : range.max <= 10 ? 7 : 70;
}

const hasLine = ({ passAt, failAt }: LabelColumn) => (passAt ?? failAt) !== undefined;

/** How to read a column as a verdict or a label: by its words, or by a threshold. */
export function guessAnswerColumn(column: ColumnProfile): LabelColumn {
  const isScore =
    column.range && !(holdsVerdicts(column) && column.words.every(({ word }) => meaningOf(word) || !/\d/.test(word)));
  const spec = { column: column.name, ...(isScore && { passAt: usualPassAt(column) }) };
  // A tool's own pass is a pass, whatever it checks, and so is the word itself.
  const words = column.words.map(({ word }) => word).filter((word) => !/^(pass|fail|correct|incorrect)/i.test(word));
  return !column.technique && words.length && BAD.test(wordsOf(column.name)) ? swapped(spec, words) : spec;
}

export function taskNameFor(fileName: string) {
  const stem = fileName
    .replace(/\.[^.]*$/, "")
    .normalize("NFKD")
    .toLowerCase();
  const name = stem
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^[^a-z]+/, "")
    .slice(0, 60);
  return name.replace(/_$/, "") || "imported";
}

/** The columns that no guess has used yet. */
class Unused {
  constructor(private columns: ColumnProfile[]) {}

  all = (test: (column: ColumnProfile) => unknown) => this.columns.filter(test);

  take(column: ColumnProfile | undefined) {
    if (column) this.columns = this.columns.filter(({ name }) => name !== column.name);
    return column?.name;
  }

  /** Takes the column with the earliest of these names. A nested field goes by its last part, after any top one. */
  takeNamed(names: string[], test: (column: ColumnProfile) => unknown = () => true) {
    const find = (nameOf: (name: string) => string) =>
      names.flatMap((wanted) => this.all((it) => looseName(nameOf(it.name)) === wanted && test(it)))[0];
    return this.take(find((name) => name.replaceAll(".", "")) ?? find((name) => name.split(".").at(-1)!));
  }

  /** Takes the column named after another with one of these endings, as gpt4_reason is after gpt4. */
  takeBeside(name: string, endings: string[], test?: (column: ColumnProfile) => unknown) {
    const stems = [name, stemOf(name)].map((it) => looseName(it.replaceAll(".", "")));
    return this.takeNamed(
      stems.flatMap((stem) => endings.flatMap((ending) => [stem + ending, ending + stem])),
      test,
    );
  }
}

/** A first mapping for a file, from its columns' names and what they hold. */
export function guessMapping(format: ImportFormat, fileName: string, rows: number, columns: ColumnProfile[]): Mapping {
  const unused = new Unused(columns.filter(({ name }) => !name.startsWith(FACT_PREFIX)));
  const mapping: Mapping = { task: taskNameFor(fileName), property: "quality", format };
  const fromCells = format === "table" || format === "label-studio";
  if (fromCells) Object.assign(mapping, guessFields(unused, rows));
  const judged = format === "table" ? guessFromCells(unused) : guessFromAnswers(unused);
  if (fromCells) guessLeftovers(mapping, unused, rows);
  const [first] = judged.verdicts;
  if (first?.property) mapping.property = first.property;
  const own = <T extends { property?: string }>({ property, ...rest }: T) =>
    property && property !== mapping.property ? { ...rest, property } : rest;
  return { ...mapping, verdicts: judged.verdicts.map(own), labels: judged.labels.map(own) };
}

function guessFields(unused: Unused, rows: number) {
  const isCell = ({ source, filled }: ColumnProfile) => source === "cell" && filled > 0;
  const isText = (column: ColumnProfile) => isCell(column) && !column.range;
  const fits: Partial<Record<CaseField, (column: ColumnProfile) => unknown>> = {
    id: (it) => isCell(it) && it.distinct === rows,
    reference: (it) => isCell(it) && !(holdsVerdicts(it) && PERSON.test(wordsOf(it.name))),
    class: (it) => isCell(it) && it.distinct <= 50 && it.meanLength < 60,
    worker: (it) => isText(it) && it.meanLength < 100 && !it.name.includes("."),
    occurredAt: (it) =>
      isCell(it) && it.words.every(({ word }) => /\d{4}|\d[/.-]\d+[/.-]\d/.test(word)) && it.meanLength >= 8,
    trial: (it) => isCell(it) && it.range,
  };
  const fields: Partial<Record<CaseField, string>> = {};
  for (const field of CASE_FIELDS) {
    const name = unused.takeNamed(USUAL_NAMES[field], fits[field] ?? isCell);
    if (name) fields[field] = name;
  }
  return fields;
}

/** Codes such as T-001, which a column named "ticket" or "order" may hold. */
const holdsCodes = ({ words }: ColumnProfile) =>
  words.length > 1 && words.every(({ word }) => /^[a-z]{1,10}[-_#]?\d{2,}$/i.test(word));

/** With no telling name, the longest texts are the input and the output, and a column of a few words is the class. */
function guessLeftovers(mapping: Mapping, unused: Unused, rows: number) {
  const isText = (it: ColumnProfile) =>
    it.source === "cell" && !it.range && !it.name.includes(".") && !holdsVerdicts(it);
  const isReason = ({ name }: ColumnProfile) => REASONS.some((word) => looseName(name).endsWith(word));
  mapping.id ??= unused.take(unused.all((it) => /\bid$/.test(wordsOf(it.name)) && it.distinct === rows)[0]);
  mapping.id ??= unused.take(unused.all((it) => it.source === "cell" && it.distinct === rows && holdsCodes(it))[0]);
  const texts = unused.all((it) => isText(it) && !isReason(it) && it.meanLength >= 12 && it.filled > rows / 2);
  const wanted = (["input", "output"] as const).filter((field) => !mapping[field]);
  const longest = texts.toSorted((a, b) => b.meanLength - a.meanLength).slice(0, wanted.length);
  if (longest.length === wanted.length || mapping.format === "label-studio") {
    for (const [at, column] of texts.filter((it) => longest.includes(it)).entries())
      mapping[wanted[at]!] = unused.take(column);
  }
  const isClass = (it: ColumnProfile) =>
    isText(it) &&
    it.distinct >= 2 &&
    it.distinct <= Math.min(12, rows / 5) &&
    it.meanLength <= 30 &&
    it.filled >= 0.9 * rows;
  mapping.class ??= unused.take(unused.all((it) => isClass(it) && !PERSON.test(wordsOf(it.name)))[0]);
}

type Judged = { verdicts: VerdictColumn[]; labels: LabelColumn[] };

/** A column named as an evaluator's key is from our own export. */
function keyIn(name: string) {
  const [, property, technique, version] = /^(.+):(llm_judge|classifier|deterministic|human):(.+)$/.exec(name) ?? [];
  return property && version ? { property, technique, version } : undefined;
}

/** A judge that explains itself is a language model, and one that only gives a probability is a classifier. */
function techniqueOf(name: string, explains: boolean, givesProbability: boolean): VerdictColumn["technique"] {
  if (explains || /judge|gpt|claude|gemini|llm/.test(wordsOf(name))) return "llm_judge";
  if (givesProbability) return "classifier";
  return EXACT.test(wordsOf(name)) ? "deterministic" : "llm_judge";
}

const hasFewWords = ({ distinct, meanLength }: ColumnProfile) => distinct > 0 && distinct <= 6 && meanLength < 30;

function guessFromCells(unused: Unused): Judged {
  const isPerson = ({ name }: ColumnProfile) => PERSON.test(wordsOf(name));
  const keyed = unused.all((it) => keyIn(it.name) && !/ (reason|score)$/.test(it.name));
  if (keyed.length) return guessFromExport(unused, keyed);
  const worded = unused.all(
    (it) => holdsVerdicts(it) && !AMOUNT.test(wordsOf(it.name)) && !hasLine(guessAnswerColumn(it)),
  );
  worded.forEach((it) => unused.take(it));
  // Beside a final label, the single annotators' would turn every settled disagreement back into a dispute.
  const people = [...worded.filter(isPerson), ...unused.all((it) => isPerson(it) && hasFewWords(it))];
  const final = people.find(({ name }) => !ONE_OF_SEVERAL.test(wordsOf(name)));
  const labels = (final ? [final] : people).map((it) => ({
    ...guessAnswerColumn(it),
    reason: unused.takeBeside(unused.take(it)!, REASONS),
  }));

  const verdicts: VerdictColumn[] = [];
  function addJudge(column: ColumnProfile) {
    const { name } = column;
    const reading = guessAnswerColumn(column);
    const reason = unused.takeBeside(unused.take(column)!, REASONS);
    const score = hasLine(reading) ? undefined : unused.takeBeside(name, SCORES, (it) => it.range);
    const technique = techniqueOf(
      name,
      Boolean(reason),
      Boolean(score) || (hasLine(reading) && column.range!.max <= 1),
    );
    const version = verdicts.some((it) => it.version === stemOf(name)) ? name : stemOf(name);
    verdicts.push({ ...reading, technique, version, reason, score });
  }
  worded.filter((it) => !isPerson(it)).forEach(addJudge);
  const inOwnWords = (it: ColumnProfile) => hasFewWords(it) && /(judge|verdict|grader?)$/.test(wordsOf(it.name));
  unused.all((it) => inOwnWords(it) && !isPerson(it)).forEach(addJudge);
  const isScore = (it: ColumnProfile) =>
    it.range && it.range.max <= 100 && MACHINE.test(wordsOf(it.name)) && !AMOUNT.test(wordsOf(it.name));
  unused.all((it) => isScore(it) && !isPerson(it)).forEach(addJudge);
  if (verdicts.length === 1) verdicts[0]!.reason ??= unused.takeNamed(REASONS.slice(0, 6));
  return { verdicts, labels };
}

function guessFromExport(unused: Unused, keyed: ColumnProfile[]): Judged {
  const judged: Judged = { verdicts: [], labels: [] };
  for (const column of keyed) {
    const { property, technique, version } = keyIn(column.name)!;
    const [reason, score] = ["reason", "score"].map((it) =>
      unused.take(unused.all(({ name }) => name === `${column.name} ${it}`)[0]),
    );
    const machine = machineTechniqueSchema.safeParse(technique).data;
    unused.take(column);
    if (machine) judged.verdicts.push({ column: column.name, property, technique: machine, version, reason, score });
    else if (column.filled && !judged.labels.some((it) => it.property === property)) {
      judged.labels.push({ column: column.name, property, reason });
    }
  }
  const gold = unused.takeNamed(["gold"], (it) => it.filled);
  if (gold && !judged.labels.length) judged.labels.push({ column: gold });
  unused.all(({ name }) => ["gold_state", "tags", "metadata"].includes(name)).forEach((it) => unused.take(it));
  return judged;
}

function guessFromAnswers(unused: Unused): Judged {
  const verdicts = unused
    .all(({ source }) => source === "machine" || source === "both")
    .filter((it) => it.technique ?? it.range ?? holdsVerdicts(it))
    .map((it) => ({ ...guessAnswerColumn(it), technique: it.technique ?? "llm_judge", version: it.name }));
  // Different questions are different properties, so only one is taken for this one.
  const asked = unused.all((it) => (it.source === "person" || it.source === "both") && holdsVerdicts(it));
  return { verdicts, labels: asked.slice(0, 1).map(guessAnswerColumn) };
}
