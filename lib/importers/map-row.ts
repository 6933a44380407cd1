import { entry } from "@/lib/common/collections";
import { digestOf } from "@/lib/common/digest";
import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import type { CaseField, LabelColumn, MachineTechnique, Mapping, VerdictColumn } from "@/lib/schemas/import";
import type { InlineVerdict, NewCase } from "@/lib/schemas/ingest";
import { unpackCell } from "./cell-json";
import { readEvidence, readTags } from "./cell-lists";
import { cellOf, isBlank, looseName, rootsOf } from "./columns";
import { isMissingText, isMissingWord, isQuotedNa, missingNote } from "./missing";
import { numberReader, splitScore } from "./numbers";
import { sharedByRaters } from "./repeats";
import { asText, FileFault, type Answer, type Row } from "./row";
import { readTime } from "./times";
import { plainWord } from "./verdict-text";
import { judgementReader, wordOf } from "./words";

export type Judge = { property: string; technique: MachineTechnique; version: string };
export type EntryVerdict = { column: string; judge: Judge; given: InlineVerdict };
export type EntryLabel = {
  column: string;
  property: string;
  rater: string;
  verdict: "pass" | "fail" | "cannot-judge";
  reason?: string;
  score?: number;
  tags?: string[];
};

/** What one row asks to be stored. Without `case`, it adds to a case that is stored or earlier in the file. */
export type Entry = {
  row: number;
  file?: string;
  id: string;
  case: NewCase | null;
  verdicts: EntryVerdict[];
  labels: EntryLabel[];
  /** For a row with no case: whether the file holds that case, and whether it may be missing altogether. */
  caseInFile?: boolean;
  optional?: boolean;
  /**
   * For a row with no id, what to look for among the stored cases. `exact` if an earlier row has the same text, and
   * then a field that only one of the two has tells them apart.
   */
  byText?: { case: NewCase; exact?: boolean };
};

/** Lays a fault to a column. */
function inColumn<T>(column: string | undefined, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof FileFault ? new FileFault(error.message, { column: column ?? null, ...error.place }) : error;
  }
}

function storable(text: string, what: string, most: number) {
  if (text.length > most) throw new FileFault(`The ${what} ${quote(text)} is longer than ${most} characters.`);
  if (text.includes("\0") || !text.isWellFormed()) {
    throw new FileFault(`The ${what} ${quote(text)} holds a NUL or half a surrogate pair.`);
  }
  return text;
}

function readId(value: unknown) {
  if (isBlank(value)) throw new FileFault("This row has no id. If it is a total or a note, remove it.");
  if (typeof value === "object") throw new FileFault("An id must be text or a number, not a list or an object.");
  return storable(String(value), "id", LIMITS.idLength);
}

const readName = (what: string) => (value: unknown) =>
  storable(wordOf(value).normalize("NFC").trim(), what, LIMITS.nameLength);

/** A label's rater cannot be erased, so an address is stored as a code. */
function readPerson(value: unknown) {
  const name = readName("annotator")(value).replace(/^(\d+)\.0$/, "$1");
  return name.includes("@") ? digestOf(name.toLowerCase()).slice(0, 8) : name;
}

/** A judgement's cell. Where a path leads into text that is no JSON, as when the judge broke, that text. */
function judgementCell({ cells }: Row, column: string) {
  const value = cellOf(cells, column);
  if (value !== undefined) return value;
  return rootsOf(column)
    .map((root) => unpackCell(cellOf(cells, root)))
    .findLast((holder) => typeof holder === "string");
}

const namesWord = ({ values = {} }: LabelColumn, value: unknown) =>
  Object.keys(values).some((word) => plainWord(word) === plainWord(wordOf(value)));

/** The fields whose cells hold no free text, so that any word for a missing value is one. */
const NEVER_TEXT: CaseField[] = ["trial", "occurredAt"];

/** Turns rows into entries, as a mapping says. `note` hears of whatever is left out or interpreted. */
export function rowMapper(mapping: Mapping, note: (message: string) => void) {
  const { decimalMark, dateOrder } = mapping;
  const readNumber = numberReader(decimalMark);
  const verdictColumns = mapping.verdicts?.map(verdictReader);
  const labelColumns = (mapping.labels ?? []).map(labelReader);
  const rowPerRater = mapping.labels?.some(({ rater }) => rater);
  const discovered = new Map<string, ReturnType<typeof verdictReader>>();

  const readAmount = (most: number) => (value: unknown) => {
    const number = readNumber(value);
    if (number === undefined) throw new FileFault(`${quote(wordOf(value))} is not a number.`);
    if (most < Infinity && (number < 0 || number > most)) throw new FileFault(`${number} is not from 0 to ${most}.`);
    return number;
  };

  const readScore = (value: unknown) =>
    readAmount(Infinity)((typeof value === "string" && splitScore(value)?.amount) || value);

  /** Reads a cell, unless it is empty or holds a word for a missing value. */
  function optional<T>(
    row: Row,
    column: string | undefined,
    value: unknown,
    read: (value: unknown) => T,
    isText = true,
  ) {
    if (isBlank(value)) return undefined;
    if (column === undefined || !(isText ? isMissingText(value, row, column) : isMissingWord(value))) {
      return inColumn(column, () => read(value));
    }
    note(missingNote(value, column));
    return undefined;
  }

  const text = <T>(row: Row, column: string | undefined, read: (value: unknown) => T) =>
    column === undefined ? undefined : optional(row, column, cellOf(row.cells, column), read);

  const number = (row: Row, column: string | undefined, read: (value: unknown) => number) =>
    column === undefined ? undefined : optional(row, column, cellOf(row.cells, column), read, false);

  function answerReader(spec: LabelColumn) {
    const read = judgementReader(spec, readNumber, (word) => note(missingNote(word, spec.column)));
    return (row: Row, answer: Omit<Answer, "column">) =>
      read(answer.value === "NA" ? { ...answer, quoted: isQuotedNa(row, spec.column) } : answer);
  }

  /** A tool's answers under a name or, if it has none, the cell of that name. */
  function answersTo(row: Row, { column, reason }: LabelColumn, fromPeople: boolean): Answer[] {
    const named = (name: string) => {
      const alike = row.answers?.filter((it) => looseName(it.column) === looseName(name)) ?? [];
      const exact = new Set(alike.filter((it) => it.column === name).map(({ person }) => person));
      return alike.filter((it) => it.column === name || !exact.has(it.person));
    };
    const reasonFor = (person?: string) =>
      reason &&
      optional(
        row,
        reason,
        named(reason).find((it) => it.person === person)?.value ?? cellOf(row.cells, reason),
        wordOf,
      );
    const answers = named(column);
    if (!answers.length) return [{ column, value: judgementCell(row, column), reason: reasonFor() }];
    return answers
      .filter(({ person }) => fromPeople === (person !== undefined))
      .map((answer) => ({ ...answer, reason: reasonFor(answer.person) ?? answer.reason }));
  }

  function verdictReader(spec: VerdictColumn) {
    const { column, technique, version, property = mapping.property } = spec;
    const judge = { property, technique, version };
    const evaluator = `${property}:${technique}:${version}`;
    const read = answerReader(spec);
    return (row: Row, [answer] = answersTo(row, spec, false)): EntryVerdict[] => {
      if (!answer) return [];
      const judgement = inColumn(column, () => read(row, answer));
      // A reason with no verdict is an abstention, unless `values` says that the word means nothing.
      const isEmpty = () => isBlank(answer.value) || (isMissingWord(answer.value) && !namesWord(spec, answer.value));
      if (!judgement && !(answer.reason && isEmpty())) return [];
      if (judgement?.caveat) note(judgement.caveat);
      const given: InlineVerdict = {
        evaluator,
        verdict: judgement?.verdict ?? "insufficient-evidence",
        reason: answer.reason ?? judgement?.reason,
        score: number(row, spec.score, readScore) ?? judgement?.score,
        costUsd: number(row, spec.costUsd, readAmount(1e9)),
        latencyMs: number(row, spec.latencyMs, readAmount(1e12)),
      };
      return [{ column, judge, given }];
    };
  }

  /** Gives a cell's answer to the person whom the row names. A list of answers has one for each person. */
  function byRater(row: Row, spec: LabelColumn, answer: Answer): Answer[] {
    if (answer.person !== undefined || isBlank(answer.value)) return [answer];
    const { column, rater } = spec;
    const [people, values] = [text(row, rater, unpackCell), unpackCell(answer.value)];
    const named = (person: unknown) => inColumn(rater, () => readPerson(person));
    if (people !== undefined && !Array.isArray(people)) return [{ ...answer, person: named(people) }];
    if (!people && (rater || !Array.isArray(values) || namesWord(spec, answer.value))) return [answer];
    if (!Array.isArray(values) || (people && people.length !== values.length)) {
      throw new FileFault("This row's lists of people and of labels differ in length.", { column: rater });
    }
    const beside = (cell: unknown) => {
      const list = unpackCell(cell);
      return Array.isArray(list) && list.length === values.length ? list : undefined;
    };
    const reasons = beside(answer.reason);
    // Argilla lists drafts and discarded answers among the others.
    const states = beside(cellOf(row.cells, `${column.replace(/(?<=\[\*\])\..*/, "")}.status`));
    return values.flatMap((value, at) => {
      if (["draft", "discarded"].includes(states?.[at])) {
        note("Answers that were drafts, or were discarded, were left out.");
        return [];
      }
      const person = people ? named(people[at]) : at ? `unnamed ${at + 1}` : "";
      const reason = reasons ? asText(reasons[at]) : answer.reason;
      return { ...answer, value, person, reason };
    });
  }

  function labelReader(spec: LabelColumn) {
    const { column, property = mapping.property } = spec;
    const read = answerReader(spec);
    return (row: Row) =>
      answersTo(row, spec, true)
        .flatMap((answer) => byRater(row, spec, answer))
        .flatMap(({ person, ...answer }): EntryLabel[] =>
          inColumn(column, () => {
            const judgement = read(row, answer);
            if (!judgement) return [];
            const { verdict, score } = judgement;
            const reason = answer.reason ?? judgement.reason;
            if (reason && Buffer.byteLength(reason) > LIMITS.caseBytes) throw new FileFault("A reason may hold 1 MB.");
            if (spec.rater && person === undefined) {
              throw new FileFault("This row has a label, and does not say who gave it.", { column: spec.rater });
            }
            const rater = `column:${column.trim()}${person ? ` (${storable(person, "annotator", LIMITS.nameLength)})` : ""}`;
            const decided = verdict === "pass" || verdict === "fail";
            const chosen = spec.tags && row.answers?.find((it) => it.column === spec.tags && it.person === person);
            const tags = chosen ? optional(row, spec.tags, chosen.value, readTags) : text(row, spec.tags, readTags);
            return [{ column, property, rater, verdict: decided ? verdict : "cannot-judge", reason, score, tags }];
          }),
        );
  }

  /** With no `verdicts` in the mapping, each evaluator that the tool names is taken as it is. */
  function toolVerdicts(row: Row) {
    return (row.answers ?? []).flatMap((answer) => {
      const { column, technique } = answer;
      if (!technique) return [];
      const version = inColumn(column, () => readName("evaluator")(column));
      if (!version) throw new FileFault("A score has no name.");
      return entry(discovered, `${technique}:${column}`, () => verdictReader({ column, technique, version }))(row, [
        answer,
      ]);
    });
  }

  function readCase(row: Row): NewCase | null {
    const { facts, cells } = row;
    if (row.joins || !(facts || mapping.input || mapping.output)) return null;
    const raw = (name: CaseField) => (mapping[name] ? cellOf(cells, mapping[name]) : facts?.[name]);
    const field = <T>(name: CaseField, read: (value: unknown) => T) =>
      optional(row, mapping[name], raw(name), read, !NEVER_TEXT.includes(name));
    const [input, output] = [raw("input") ?? "", raw("output") ?? ""];
    if (!facts && isBlank(input) && isBlank(output)) {
      const message = "This row has neither an input nor an output. If it is a total or a note, remove it.";
      throw new FileFault(message, { column: mapping.input });
    }
    const extras = mapping.metadata?.flatMap((name) => {
      const value = cellOf(cells, name);
      return isBlank(value) ? [] : [[name, value] as const];
    });
    const content = {
      input,
      output,
      // "NaN" or "null" may well be the right answer.
      reference: isBlank(raw("reference")) ? undefined : raw("reference"),
      evidence: field("evidence", readEvidence),
      class: field("class", readName("class")),
      group: field("group", readName("group")),
      scope: field("scope", readName("scope")),
      worker: field("worker", readName("worker")),
      scenario: field("scenario", readName("scenario")),
      trial: field("trial", (value) => {
        const trial = readAmount(2 ** 31 - 1)(value);
        if (Number.isInteger(trial)) return trial;
        throw new FileFault(`The trial ${trial} is not a whole number.`);
      }),
      occurredAt: field("occurredAt", (value) => readTime(value, dateOrder)),
      metadata: extras?.length ? { ...(facts?.metadata as object), ...Object.fromEntries(extras) } : facts?.metadata,
    };
    if (mapping.id || facts) return { id: inColumn(mapping.id, () => readId(raw("id"))), ...content };
    return { id: digestOf(rowPerRater ? sharedByRaters(content) : content).slice(0, 20), ...content };
  }

  return (row: Row): Entry => {
    const found = readCase(row);
    return {
      row: row.row,
      file: row.file,
      id: found?.id ?? inColumn(mapping.id, () => readId(row.joins?.id ?? cellOf(row.cells, mapping.id!))),
      case: found,
      verdicts: verdictColumns ? verdictColumns.flatMap((read) => read(row)) : toolVerdicts(row),
      labels: labelColumns.flatMap((read) => read(row)),
      optional: row.joins?.optional,
      byText: found && !mapping.id && !row.facts ? { case: found } : undefined,
    };
  };
}
