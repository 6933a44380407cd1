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
