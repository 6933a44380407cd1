import type { ImportProblem, LabelColumn, MachineTechnique, FileOptions } from "@/lib/schemas/import";
import type { NewCase, VerdictValue } from "@/lib/schemas/ingest";

/** A file that can be read more than once, and from any place. */
export type Source = {
  name: string;
  size: number;
  read(start?: number, end?: number): AsyncIterable<Uint8Array>;
};

export type ReadOptions = FileOptions & {
  /** The columns that the mapping names. They tell a table's header from the titles above it. */
  columns?: string[];
  labels?: LabelColumn[];
};

export type Cells = Record<string, unknown>;

/** One judgement, from a tool that says whose it is. A mapping names it as it would a column. */
export type Answer = {
  column: string;
  value: unknown;
  reason?: string;
  score?: number;
  /** What the tool means by the value, unless the mapping says otherwise. */
  meaning?: VerdictValue;
  /** Said in the import's notes if that meaning is used. */
  caveat?: string;
  technique?: MachineTechnique;
  /** Set if a person gave it. Empty if the tool has only one, unnamed. */
  person?: string;
};

/** What every format is turned into. */
export type Row = {
  row: number;
  /** Its file, if the import has several. */
  file?: string;
  cells: Cells;
  answers?: Answer[];
  /** Only in CSV, where a bare NA is a missing value: the columns whose "NA" is in quotes, and so a word. */
  quotedNa?: string[];
  /** Fields of the case that the format itself settles. A mapped column overrides one. */
  facts?: Partial<Omit<NewCase, "occurredAt" | "evidence" | "verdicts">> & { occurredAt?: unknown; evidence?: unknown };
  /** Set if the row only adds answers to the case `id`. `optional` if that case may well not have been exported. */
  joins?: { id: string; optional: boolean };
  /** Why this row cannot be read. The rows after it still can. */
  fault?: string;
  /** Something about this row for the import's notes. */
  note?: string;
  /** True if it holds nothing to import. */
  skipped?: boolean;
};

export type Reader = (source: Source, options: ReadOptions) => AsyncIterable<Row>;

/** The most that one row, JSON record or archive member may hold, mapped or not. */
export const ROW_BYTES = 32 * 1024 * 1024;
export const ROW_TOO_LARGE = "This row holds more than 32 MB.";
export const UNPACKS_TOO_LARGE = "This unpacks to more than 2 GB, which is the limit. Split it.";

/** Something wrong with the file or with one of its cells, in words for the person who sent it. */
export class FileFault extends Error {
  constructor(
    message: string,
    readonly place: Partial<Omit<ImportProblem, "message">> = {},
  ) {
    super(message);
  }

  toProblem(row: number | null = null): ImportProblem {
    return { row, column: null, ...this.place, message: this.message };
  }
}

export const isRecord = (value: unknown): value is Cells =>
  typeof value === "object" && value !== null && !Array.isArray(value);

// Tools change their files between versions, so a field of the wrong shape reads as absent.
export const asRecord = (value: unknown): Cells => (isRecord(value) ? value : {});
export const asRecords = (value: unknown): Cells[] => (Array.isArray(value) ? value.filter(isRecord) : []);
export const asNumber = (value: unknown) => (typeof value === "number" && Number.isFinite(value) ? value : undefined);
export const asText = (value: unknown) =>
  ["string", "number", "bigint"].includes(typeof value) && value !== "" ? String(value) : undefined;
