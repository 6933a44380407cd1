import { quote } from "@/lib/common/problem";
import type { ColumnProfile, ImportQuestion, Mapping } from "@/lib/schemas/import";
import { FACT_PREFIX } from "../columns";
import { findColumn } from "./column-values";

/** What the questions are asked about. */
export type Asking = {
  columns: ColumnProfile[];
  mapping: Mapping;
  /** False if the file has more rows than `columns` describe. */
  complete: boolean;
  /** Those that the task has labels or judges for, if the task exists. */
  properties: string[];
};

export type Choice = [label: string, changes?: Partial<Mapping>, settles?: string[]];

export const questionId = (kind: ImportQuestion["kind"], column: string) => `${kind}:${column}`;

/** A question about a column. `shown` are the places of the rows that go with it. The first choice keeps the guess. */
export function question(
  { columns, mapping }: Asking,
  kind: ImportQuestion["kind"],
  profile: ColumnProfile,
  {
    message,
    choices,
    shown,
    id = questionId(kind, profile.name),
  }: { message: string; choices: Choice[]; shown: number[]; id?: string },
): ImportQuestion {
  const text = (field: "input" | "output", at: number) =>
    findColumn(columns, mapping[field] ?? FACT_PREFIX + field)?.cells[at] ?? "";
  return {
    id,
    kind,
    column: profile.name,
    message,
    rows: shown
      .slice(0, 2)
      .map((at) => ({ input: text("input", at), output: text("output", at), value: profile.cells[at] ?? "" })),
    answers: choices.map(([label, changes = {}, settles = [id]]) => ({ label, changes, settles })),
  };
}

/** The places of the rows whose cell in a column passes a test. */
export const rowsWhere = ({ cells }: ColumnProfile, test: (cell: string, at: number) => unknown) =>
  cells.flatMap((cell, at) => (cell && test(cell, at) ? at : []));

/** The first rows that differ in a column. */
export const variedRows = (profile: ColumnProfile) => {
  const [first] = rowsWhere(profile, () => true);
  return first === undefined ? [] : [first, ...rowsWhere(profile, (cell) => cell !== profile.cells[first])];
};

export const named = ({ name }: ColumnProfile) => quote(name);
