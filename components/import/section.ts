import { looseName } from "@/lib/importers/columns";
import type { ColumnProfile, ImportProblem, Mapping } from "@/lib/schemas/import";

/** What each part of the mapping form is given. */
export interface SectionProps {
  columns: ColumnProfile[];
  /** How many rows were read to describe the columns. */
  rows: number;
  mapping: Mapping;
  problems: ImportProblem[];
  onChange: (changes: Partial<Mapping>) => void;
}

export const findColumn = (columns: ColumnProfile[], name: string | undefined) =>
  columns.find((it) => it.name === name) ?? columns.find((it) => name && looseName(it.name) === looseName(name));
