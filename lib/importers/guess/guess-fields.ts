import { CASE_FIELDS, type CaseField, type ColumnProfile, type Mapping } from "@/lib/schemas/import";
import { USUAL_NAMES } from "../columns";
import { hints, wordsOf } from "./column-names";
import { holdsVerdicts, looksLikeJudgement, wordsIn } from "./column-values";
import type { UnusedColumns } from "./unused-columns";

const isCell = ({ name, source, filled }: ColumnProfile) => source === "cell" && filled > 0 && !name.includes("[*]");

const holdsTimes = ({ examples }: ColumnProfile) => examples.every((it) => /^\d{4}-\d\d-\d\d[T ][\d:.+-]+Z?$/.test(it));

/** Whether a column could be an input or an output, going by what it holds. */
export const holdsText = (it: ColumnProfile) =>
  isCell(it) &&
  !it.range &&
  !it.nested &&
  it.meanLength >= 12 &&
  !holdsVerdicts(it) &&
  !holdsTimes(it) &&
  !hints(it.name, "reason", "incidental", "aside");

/** Codes such as T-001, which a column named "ticket" or "order" may hold. */
const holdsCodes = ({ words }: ColumnProfile) =>
  words.length > 1 && words.every(({ word }) => /^[a-z]{1,10}[-_#]?\d{2,}$/i.test(word));

/** An id that repeats is kept, and asked about. With a row for each person, a case's id is meant to repeat. */
function guessId(unused: UnusedColumns, rows: number, rowPerRater: boolean) {
  const isOwn = (it: ColumnProfile) => isCell(it) && !/[.[]/.test(it.name) && !hints(it.name, "person", "gold");
  const endsInId = (it: ColumnProfile) => isOwn(it) && /\bid$/.test(wordsOf(it.name));
  const mayBeId = (share: number) => (it: ColumnProfile) =>
    isCell(it) && it.distinct >= (rowPerRater ? 2 : share * rows);
  const find = (fits: (it: ColumnProfile) => boolean) =>
    unused.takeNamed(USUAL_NAMES.id, fits) ??
    unused.takeFirst((it) => fits(it) && endsInId(it)) ??
    unused.takeFirst((it) => fits(it) && isOwn(it) && holdsCodes(it));
  return unused.takeNamed(["id", "caseid"], isOwn) ?? find(mayBeId(1)) ?? find(mayBeId(0.6));
}

/** The fields of a case that have a telling name. */
export function guessFields(unused: UnusedColumns, rows: number, rowPerRater: boolean) {
  const columns = unused.all(isCell);
  const takeOutput = (fits: (it: ColumnProfile) => boolean) =>
    unused.takeFirst((it) => fits(it) && hints(it.name, "generated")) ?? unused.takeNamed(USUAL_NAMES.output, fits);
  const fields: Partial<Record<CaseField, string>> = {
    id: guessId(unused, rows, rowPerRater),
    input: unused.takeNamed(USUAL_NAMES.input, isCell),
    output: takeOutput((it) => isCell(it) && !holdsVerdicts(it)) ?? takeOutput(isCell),
  };
  const output = columns.find(({ name }) => name === fields.output);
  // Where the output is itself yes or no, a label in the same words is the right answer, and no opinion of the output.
  const likeOutput = (it: ColumnProfile) =>
    output && output.distinct <= 12 && wordsIn(it).some((word) => wordsIn(output).includes(word));
  fields.reference =
    unused.takeNamed(
      [...USUAL_NAMES.reference, "answer", "answers"],
      (it) => isCell(it) && !it.name.startsWith(`${fields.output}.`) && (!holdsVerdicts(it) || likeOutput(it)),
    ) ??
    unused.takeFirst(
      (it) => isCell(it) && hints(it.name, "reference") && hints(it.name, "output") && !holdsVerdicts(it),
    ) ??
    unused.takeNamed(["label", "gold", "goldlabel", "truelabel"], likeOutput);
  const fits: Partial<Record<CaseField, (column: ColumnProfile) => unknown>> = {
    evidence: (it) => !it.range && !holdsVerdicts(it),
    class: (it) => it.distinct <= 50 && it.meanLength < 60 && !holdsVerdicts(it),
    // A few large groups are more likely the arms of an experiment.
    group: (it) => it.distinct >= Math.min(it.filled / 3, 30),
    worker: (it) => !it.range && it.meanLength < 100 && !it.name.includes(".") && !holdsVerdicts(it),
    occurredAt: (it) => it.words.some(({ word }) => /\d{4}|\d[/.-]\d+[/.-]\d/.test(word)) && it.meanLength >= 8,
    trial: (it) => it.range,
  };
  for (const field of CASE_FIELDS.filter((it) => !(it in fields))) {
    fields[field] = unused.takeNamed(USUAL_NAMES[field], (it) => isCell(it) && (fits[field]?.(it) ?? !fits[field]));
  }
  return fields;
}

/** With no telling name, the longest texts are the input and the output, and a column of a few words is the class. */
export function guessLeftovers(mapping: Mapping, unused: UnusedColumns, rows: number) {
  const texts = unused.all((it) => holdsText(it) && it.filled > rows / 2);
  const wanted = (["input", "output"] as const).filter((field) => !mapping[field]);
  const longest = texts.toSorted((a, b) => b.meanLength - a.meanLength).slice(0, wanted.length);
  if (longest.length === wanted.length || mapping.format === "label-studio") {
    for (const [at, column] of texts.filter((it) => longest.includes(it)).entries())
      mapping[wanted[at]!] = unused.take(column);
  }
  const isClass = (it: ColumnProfile) =>
    isCell(it) &&
    !it.range &&
    !it.nested &&
    !it.name.includes(".") &&
    it.distinct >= 2 &&
    it.distinct <= Math.min(12, rows / 5) &&
    it.meanLength <= 30 &&
    it.filled >= 0.9 * rows;
  mapping.class ??= unused.takeFirst(
    (it) => isClass(it) && !holdsVerdicts(it) && !looksLikeJudgement(it) && !hints(it.name, "person", "reason"),
  );
}
