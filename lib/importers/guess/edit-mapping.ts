import { CASE_FIELDS, type ColumnProfile, type LabelColumn, type Mapping } from "@/lib/schemas/import";
import { looseName, mappedColumns, rootsOf } from "../columns";
import { stemOf } from "./column-names";
import { findColumn, guessAnswerColumn, holdsScores } from "./column-values";

export const answerColumns = ({ verdicts = [], labels = [] }: Partial<Mapping>): LabelColumn[] => [
  ...verdicts,
  ...labels,
];

/** Whether a mapping says what to do with a column, be it to read it, a field in it, or to ignore it. */
export function accountsFor(mapping: Mapping) {
  const named = [...mappedColumns(mapping), ...(mapping.ignore ?? [])].map(looseName);
  return (column: string) => named.includes(looseName(column));
}

export type Role = "judge" | "label" | "reference" | "ignored";

/** The changes that give a column another role. It keeps the way in which its values are read. */
export function withRole(mapping: Mapping, profile: ColumnProfile, role: Role): Partial<Mapping> {
  const { name, technique = "llm_judge" } = profile;
  const isOther = (column: string | undefined) => looseName(column ?? "") !== looseName(name);
  const earlier = answerColumns(mapping).find(({ column }) => !isOther(column)) ?? guessAnswerColumn(profile);
  const { column, property, reason, passAt, failAt, scale, values } = earlier;
  const spec = { column, property, reason, passAt, failAt, scale, values };
  // In another tool's file, a judge and a person may answer under one name.
  const keeps = (own: Role) => role === own || (profile.source === "both" && role !== "ignored");
  const verdicts = (mapping.verdicts ?? []).filter((it) => keeps("judge") || isOther(it.column));
  const labels = (mapping.labels ?? []).filter((it) => keeps("label") || isOther(it.column));
  if (role === "judge" && verdicts.every((it) => isOther(it.column))) {
    verdicts.push({
      ...spec,
      technique,
      version: verdicts.some((it) => it.version === stemOf(name)) ? name : stemOf(name),
    });
  }
  if (role === "label" && labels.every((it) => isOther(it.column))) labels.push(spec);
  const ignore = [...(mapping.ignore ?? []).filter(isOther), ...(role === "ignored" ? [name] : [])];
  const reference = role === "reference" ? name : isOther(mapping.reference) ? mapping.reference : undefined;
  return {
    verdicts,
    labels,
    reference,
    ignore,
    ...(role !== "ignored" && !isOther(mapping.class) && { class: undefined }),
  };
}

/** The changes that put `edited` in the place of `spec`. */
export function withSpec(
  { verdicts, labels }: Mapping,
  spec: LabelColumn,
  edited: Partial<LabelColumn>,
): Partial<Mapping> {
  const edit = <Spec extends LabelColumn>(it: Spec) => (it === spec ? { ...it, ...edited } : it);
  return verdicts?.some((it) => it === spec) ? { verdicts: verdicts.map(edit) } : { labels: labels?.map(edit) };
}

/** A preview lists only some paths into a nested column, and a mapping may name any. */
const holds = (columns: ColumnProfile[], name: string) =>
  Boolean(findColumn(columns, name) ?? rootsOf(name).some((root) => findColumn(columns, root)?.nested));

/** Whether a file has all that a mapping names, with scores where it expects scores, on both sides of the same line. */
export function fitsFile(mapping: Mapping, columns: ColumnProfile[]) {
  const named = mappedColumns(mapping);
  if (!named.length || !named.every((name) => holds(columns, name))) return false;
  return answerColumns(mapping).every(({ column, passAt, failAt, values = {} }) => {
    const [profile, line] = [findColumn(columns, column), passAt ?? failAt];
    if (!profile?.filled) return true;
    if (line === undefined) return !holdsScores(profile) || Object.keys(values).some((word) => /\d/.test(word));
    return profile.range && profile.range.min <= line && line <= profile.range.max;
  });
}

/**
 * An earlier mapping, as far as the file still has its columns, with the guess for each column that it does not know.
 * The task and the file's settings stay the guess's.
 */
export function carryOver(earlier: Mapping, guess: Mapping, columns: ColumnProfile[]): Mapping {
  const present = (name: string | undefined) => (name && holds(columns, name) ? name : undefined);
  const kept = <Spec extends LabelColumn>(specs: Spec[] = []): Spec[] =>
    specs.flatMap((spec) => {
      const gone = Object.entries(spec).filter(
        ([field, name]) => SIDE_COLUMNS.includes(field) && !present(String(name)),
      );
      return present(spec.column) ? { ...spec, ...Object.fromEntries(gone.map(([field]) => [field, undefined])) } : [];
    });
  const { task, format, encoding, sheet, rows, headerRow } = guess;
  const mapping = {
    ...earlier,
    task,
    format,
    encoding,
    sheet,
    rows,
    headerRow,
    metadata: earlier.metadata?.filter(present),
  };
  const [verdicts, labels] = [kept(earlier.verdicts), kept(earlier.labels)];
  const isKnown = accountsFor(earlier);
  for (const field of CASE_FIELDS) {
    mapping[field] = present(earlier[field]) ?? (guess[field] && !isKnown(guess[field]) ? guess[field] : undefined);
  }
  for (const spec of guess.verdicts?.filter(({ column }) => !isKnown(column)) ?? []) {
    verdicts.push(
      verdicts.some(({ version }) => version === spec.version) ? { ...spec, version: `${spec.column} (new)` } : spec,
    );
  }
  labels.push(...(guess.labels?.filter(({ column }) => !isKnown(column)) ?? []));
  return { ...mapping, verdicts, labels };
}

const SIDE_COLUMNS = ["reason", "score", "costUsd", "latencyMs", "tags", "rater"];
