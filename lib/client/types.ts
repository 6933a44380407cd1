import type { z } from "zod";
import type { caseFilterSchema } from "@/lib/schemas/case-list";
import type { LabelColumn, Mapping, VerdictColumn } from "@/lib/schemas/import";
import type { NewCase, sentVerdictSchema, sentVerdictValueSchema } from "@/lib/schemas/ingest";

export type { CalibrationReport, JudgeCalibration } from "@/lib/schemas/calibration";
export type { CaseDetail } from "@/lib/schemas/case";
export type { CaseSummary } from "@/lib/schemas/case-list";
export type { Rate, Written } from "@/lib/schemas/common";
export type { GateAnswer } from "@/lib/schemas/gate";
export type { Import, ImportPreview, FileOptions } from "@/lib/schemas/import";
export type { MendingPreview } from "@/lib/schemas/mending";
export type { ReleaseReport } from "@/lib/schemas/suite";
export type { LabelColumn, VerdictColumn };

export type CaseId = string | number | bigint;
type Time = string | Date | null;

/** As it is sent, so its verdict and its criteria's results may be "abstained". */
export type InlineVerdictInput = Omit<z.input<typeof sentVerdictSchema>, "case" | "at"> & { at?: Time };
export type VerdictInput = InlineVerdictInput & { case: CaseId };
export type CaseInput = Omit<NewCase, "id" | "occurredAt" | "verdicts"> & {
  id: CaseId;
  occurredAt?: Time;
  verdicts?: InlineVerdictInput[];
};

type Worded<Column> = Omit<Column, "values"> & {
  values?: Record<string, z.input<typeof sentVerdictValueSchema> | null>;
};
export type MappingInput = Omit<Partial<Mapping>, "verdicts" | "labels"> & {
  task: string;
  verdicts?: Worded<VerdictColumn>[];
  labels?: Worded<LabelColumn>[];
};
export type CaseFilter = Omit<z.input<typeof caseFilterSchema>, "counted" | "untagged"> & {
  counted?: boolean;
  untagged?: boolean;
};
export type ExportFormat = "csv" | "jsonl" | "xlsx";
