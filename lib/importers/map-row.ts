import { entry } from "@/lib/common/collections";
import { digestOf } from "@/lib/common/digest";
import { LIMITS } from "@/lib/common/limits";
import { quote } from "@/lib/common/problem";
import type { CaseField, LabelColumn, MachineTechnique, Mapping, VerdictColumn } from "@/lib/schemas/import";
import type { InlineVerdict, NewCase } from "@/lib/schemas/ingest";
import { cellOf, isBlank, looseName } from "./columns";
import { numberReader } from "./numbers";
import { FileFault, type Answer, type Cells, type Row } from "./row";
import { readTime } from "./times";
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
};

/** What one row asks to be stored. Without `case`, it adds to a case that is stored or earlier in the file. */
export type Entry = {
  row: number;
  id: string;
  case: NewCase | null;
  verdicts: EntryVerdict[];
  labels: EntryLabel[];
  /** For a row with no case: whether the file holds that case, and whether it may be missing altogether. */
  caseInFile?: boolean;
  optional?: boolean;
};

/** Lays a fault to a column. */
function inColumn<T>(column: string | undefined, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof FileFault ? new FileFault(error.message, { ...error.place, column: column ?? null }) : error;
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

const readReason = (value: unknown) => (isBlank(value) ? undefined : wordOf(value));

/** Turns rows into entries, as a mapping says. `note` hears of whatever is left out or interpreted. */
export function rowMapper(mapping: Mapping, note: (message: string) => void) {
  const { decimalMark, dateOrder } = mapping;
  const readNumber = numberReader(decimalMark);
  const verdictColumns = mapping.verdicts?.map(verdictReader);
  const labelColumns = (mapping.labels ?? []).map(labelReader);
  const discovered = new Map<string, ReturnType<typeof verdictReader>>();

  const readAmount = (most: number) => (value: unknown) => {
    const number = readNumber(value);
    if (number === undefined) throw new FileFault(`${quote(wordOf(value))} is not a number.`);
    if (most < Infinity && (number < 0 || number > most)) throw new FileFault(`${number} is not from 0 to ${most}.`);
    return number;
  };

  function optional<T>(column: string | undefined, value: unknown, read: (value: unknown) => T) {
    return isBlank(value) ? undefined : inColumn(column, () => read(value));
  }

  const cell = <T>({ cells }: Row, column: string | undefined, read: (value: unknown) => T) =>
    column === undefined ? undefined : optional(column, cellOf(cells, column), read);

  /** A tool's answers under a name or, if it has none, the cell of that name. */
  function answersTo(row: Row, { column, reason }: LabelColumn, fromPeople: boolean): Answer[] {
    const named = (name: string) => {
      const alike = row.answers?.filter((it) => looseName(it.column) === looseName(name)) ?? [];
      const exact = new Set(alike.filter((it) => it.column === name).map(({ person }) => person));
      return alike.filter((it) => it.column === name || !exact.has(it.person));
    };
    const reasonFor = (person?: string) =>
      reason && readReason(named(reason).find((it) => it.person === person)?.value ?? cellOf(row.cells, reason));
    const answers = named(column);
    if (!answers.length) return [{ column, value: cellOf(row.cells, column), reason: reasonFor() }];
    return answers
      .filter(({ person }) => fromPeople === (person !== undefined))
      .map((answer) => ({ ...answer, reason: reasonFor(answer.person) ?? answer.reason }));
  }

  function verdictReader(spec: VerdictColumn) {
    const { column, technique, version, property = mapping.property } = spec;
    const judge = { property, technique, version };
    const evaluator = `${property}:${technique}:${version}`;
    const read = judgementReader(spec, readNumber);
    return (row: Row, [answer] = answersTo(row, spec, false)): EntryVerdict[] => {
      if (!answer) return [];
      const judgement = inColumn(column, () => read(answer));
      if (!judgement && !(answer.reason && isBlank(answer.value))) return [];
      if (judgement?.caveat) note(judgement.caveat);
      const given: InlineVerdict = {
        evaluator,
        verdict: judgement?.verdict ?? "insufficient-evidence",
        reason: answer.reason,
        score: cell(row, spec.score, readAmount(Infinity)) ?? judgement?.score,
        costUsd: cell(row, spec.costUsd, readAmount(1e9)),
        latencyMs: cell(row, spec.latencyMs, readAmount(1e12)),
      };
      return [{ column, judge, given }];
    };
  }

  function labelReader(spec: LabelColumn) {
    const { column, property = mapping.property } = spec;
    const read = judgementReader(spec, readNumber);
    return (row: Row) =>
      answersTo(row, spec, true).flatMap(({ person, reason, ...answer }): EntryLabel[] =>
        inColumn(column, () => {
          const { verdict, score } = read(answer) ?? {};
          if (!verdict) return [];
          if (reason && Buffer.byteLength(reason) > LIMITS.caseBytes) throw new FileFault("A reason may hold 1 MB.");
          const rater = `column:${column.trim()}${person ? ` (${storable(person, "annotator", LIMITS.nameLength)})` : ""}`;
          const decided = verdict === "pass" || verdict === "fail";
          return [{ column, property, rater, verdict: decided ? verdict : "cannot-judge", reason, score }];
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
    const raw = (name: CaseField) =>
      mapping[name] ? cellOf(cells, mapping[name]) : (facts as Cells | undefined)?.[name];
    const field = <T>(name: CaseField, read: (value: unknown) => T) => optional(mapping[name], raw(name), read);
    const [input, output] = [raw("input") ?? "", raw("output") ?? ""];
    if (!facts && isBlank(input) && isBlank(output)) {
      const message = "This row has neither an input nor an output. If it is a total or a note, remove it.";
      throw new FileFault(message, { column: mapping.input });
    }
    const extras = mapping.metadata?.flatMap((name) => cell(row, name, (value) => [[name, value] as const]) ?? []);
    const content = {
      input,
      output,
      reference: field("reference", (value) => value),
      class: field("class", readName("class")),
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
    const named = mapping.id || facts;
    return { id: named ? inColumn(mapping.id, () => readId(raw("id"))) : digestOf(content).slice(0, 20), ...content };
  }

  return (row: Row): Entry => {
    const found = readCase(row);
    return {
      row: row.row,
      id: found?.id ?? inColumn(mapping.id, () => readId(row.joins?.id ?? cellOf(row.cells, mapping.id!))),
      case: found,
      verdicts: verdictColumns ? verdictColumns.flatMap((read) => read(row)) : toolVerdicts(row),
      labels: labelColumns.flatMap((read) => read(row)),
      optional: row.joins?.optional,
    };
  };
}
