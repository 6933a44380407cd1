import { z } from "zod";
import { nameSchema, nextCursorSchema, taskNameSchema, timeSchema } from "./common";
import { sentVerdictValueSchema, verdictValueSchema } from "./ingest";
import { policySchema } from "./policy";

export const importFormatSchema = z.enum(["table", "promptfoo", "inspect", "deepeval", "label-studio", "langfuse"]);
export type ImportFormat = z.infer<typeof importFormatSchema>;

export const machineTechniqueSchema = z.enum(["llm_judge", "classifier", "deterministic"], {
  error: "Expected llm_judge, classifier or deterministic. A person's verdicts go under labels",
});
export type MachineTechnique = z.infer<typeof machineTechniqueSchema>;

export const selectionSchema = z.enum(["random", "handpicked"]);

const column = nameSchema.describe("A column's name, or the path to a nested field, as in response.choices.0.text");

const values = z
  .record(z.string().max(200), sentVerdictValueSchema.nullable())
  .describe("What the column's own words mean. A word that means null is read as an empty cell.");
export type Words = z.infer<typeof values>;

const judgementFields = {
  column,
  property: nameSchema.optional().describe("If not the mapping's"),
  reason: column.optional(),
  passAt: z.number().optional().describe("The column holds scores, and one at or above this passes"),
  failAt: z.number().optional().describe("For scores of something bad: one at or above this fails"),
  scale: z
    .array(z.number())
    .length(2)
    .optional()
    .describe("The lowest and the highest score. One outside them fails the import, unless `values` names it."),
  values: values.optional(),
};

const verdictColumnSchema = z.strictObject({
  ...judgementFields,
  technique: machineTechniqueSchema,
  version: z.preprocess((version) => (typeof version === "number" ? String(version) : version), nameSchema),
  score: column.optional().describe("A score to keep beside the verdict"),
  costUsd: column.optional(),
  latencyMs: column.optional(),
  unseen: z.boolean().optional().describe("The owner's word that this judge never saw the task's earlier labels"),
});
export type VerdictColumn = z.infer<typeof verdictColumnSchema>;

const labelColumnSchema = z.strictObject({
  ...judgementFields,
  tags: column.optional().describe("Failure modes: a list, or a text with commas or semicolons between them"),
  rater: column.optional().describe("The column that names the person. With it, a case may have a row for each."),
});
export type LabelColumn = z.infer<typeof labelColumnSchema>;

function isEncoding(label: string) {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** How to turn a file into rows. */
export const fileOptionsSchema = z.strictObject({
  format: importFormatSchema.optional(),
  encoding: z
    .string()
    .max(40)
    .refine(isEncoding, "Expected an encoding's name, such as utf-8, utf-16le or windows-1252")
    .optional(),
  sheet: nameSchema.optional().describe("Of a workbook. By default, the first that has the mapped columns."),
  rows: nameSchema.optional().describe("The path to the list of rows in a JSON file, as in results.samples"),
  headerRow: z.int().min(1).max(1_000).optional().describe("By default, the row that names the mapped columns"),
});
export type FileOptions = z.infer<typeof fileOptionsSchema>;

/** The fields of a case that one column each can fill. */
export const CASE_FIELDS = [
  "id",
  "input",
  "output",
  "reference",
  "evidence",
  "class",
  "group",
  "scope",
  "worker",
  "occurredAt",
  "scenario",
  "trial",
] as const;
export type CaseField = (typeof CASE_FIELDS)[number];

const mappingFields = fileOptionsSchema.extend({
  task: taskNameSchema,
  property: nameSchema.default("quality"),
  format: importFormatSchema.default("table"),
  ...(Object.fromEntries(CASE_FIELDS.map((field) => [field, column.optional()])) as Record<
    CaseField,
    z.ZodOptional<typeof column>
  >),
  metadata: z.array(column).max(100).optional(),
  ignore: z
    .array(column)
    .max(1_000)
    .optional()
    .describe("Columns left out on purpose, so that no preview asks about them"),
  verdicts: z.array(verdictColumnSchema).max(200).optional(),
  labels: z.array(labelColumnSchema).max(200).optional(),
  selection: selectionSchema.optional().describe("How the labelled rows were chosen. Required with labels."),
  holdoutShare: policySchema.shape.holdoutShare
    .optional()
    .describe("Raises the policy's `holdoutShare` before the labels are stored"),
  dateOrder: z.enum(["day-first", "month-first"]).optional(),
  decimalMark: z.enum([".", ","]).optional(),
});
export type Mapping = z.infer<typeof mappingFields>;

/** What keeps a mapping from making sense, whatever the file holds. */
export function* mappingFaults(mapping: Mapping): Generator<{ path: (string | number)[]; message: string }> {
  const { format, id, input, output, property, verdicts = [], labels = [] } = mapping;
  if (labels.length && !mapping.selection) {
    yield { path: ["selection"], message: "Say how the labelled rows were chosen: random (or all) or handpicked." };
  }
  if (format === "table" && Boolean(input) !== Boolean(output)) {
    yield { path: [input ? "output" : "input"], message: "A case needs both an input and an output column." };
  } else if ((format === "table" || format === "label-studio") && !input && !output) {
    if (!id || !(verdicts.length + labels.length)) {
      const message = "Name the input and output columns or, to add to earlier cases, an id and verdicts or labels.";
      yield { path: ["input"], message };
    }
  }
  for (const list of ["verdicts", "labels"] as const) {
    const at = (mapping[list] ?? []).findIndex(({ passAt, failAt }) => passAt !== undefined && failAt !== undefined);
    if (at !== -1) yield { path: [list, at, "failAt"], message: "Give passAt or failAt, not both." };
    for (const [index, { scale }] of (mapping[list] ?? []).entries()) {
      if (!scale || scale[0]! < scale[1]!) continue;
      yield {
        path: [list, index, "scale"],
        message: "A scale is its lowest score and then its highest, as in [1, 5].",
      };
    }
  }
  const keys = verdicts.map((it) => `${it.property ?? property}:${it.technique}:${it.version}`);
  for (const [at, key] of keys.entries()) {
    if (keys.indexOf(key) === at) continue;
    yield { path: ["verdicts", at, "version"], message: `Two columns are both ${key}. Give each its own version.` };
  }
  const voices = labels.map((it) => `${it.property ?? property}:${it.column.trim().toLowerCase()}`);
  for (const [at, voice] of voices.entries()) {
    if (voices.indexOf(voice) < at) yield { path: ["labels", at, "column"], message: "This column is listed twice." };
  }
}

export const mappingSchema = mappingFields.superRefine((mapping, context) => {
  for (const fault of mappingFaults(mapping)) context.addIssue({ code: "custom", ...fault });
});

export const importProblemSchema = z.object({
  row: z.int().nullable().describe("As a spreadsheet numbers it; the line of JSONL; or the place in a JSON list"),
  column: z.string().nullable(),
  message: z.string(),
  word: z.string().optional().describe("A word that the column's `values` could give a meaning"),
});
export type ImportProblem = z.infer<typeof importProblemSchema>;

export const importCountsSchema = z.object({ cases: z.int(), verdicts: z.int(), labels: z.int() });
export type ImportCounts = z.infer<typeof importCountsSchema>;

export const importSchema = z.object({
  id: z.string(),
  status: z.enum(["running", "done", "failed", "undoing", "undone"]),
  undoable: z.boolean().describe("False for an import made by 0.1.0, which did not record its cases"),
  step: z.enum(["waiting", "checking", "writing"]).nullable(),
  progress: z.number().describe("The share of that step that is done"),
  task: z.string(),
  file: z.object({ name: z.string(), bytes: z.number(), sha256: z.string() }),
  rows: z.int(),
  ...importCountsSchema.shape,
  unchanged: importCountsSchema.describe("Those that the task already held. The counts above are of new ones."),
  problems: z.array(importProblemSchema).describe("The first 100"),
  notes: z.array(z.object({ message: z.string(), count: z.int() })).describe("What was left out or interpreted"),
  mapping: mappingFields,
  by: z.string(),
  createdAt: timeSchema,
});
export type Import = z.infer<typeof importSchema>;

export const importListSchema = z.object({ imports: z.array(importSchema), nextCursor: nextCursorSchema });

/** Any part of a mapping. What it says goes ahead of the guess, and is not asked about. */
export const previewRequestSchema = mappingFields.partial().extend({
  property: nameSchema.optional(),
  format: importFormatSchema.optional(),
  partial: z.boolean().optional().describe("The file is only the start of a larger one"),
});
export type PreviewRequest = z.infer<typeof previewRequestSchema>;

export const columnProfileSchema = z.object({
  name: z.string(),
  /** A cell may be anything. A tool's own file says whether a machine or a person gave an answer. */
  source: z.enum(["cell", "machine", "person", "both"]),
  technique: machineTechniqueSchema.optional(),
  filled: z.int(),
  distinct: z.int(),
  meanLength: z.number(),
  /** Its commonest short values. `meaning` is what the tool that wrote the file means by one. */
  words: z.array(z.object({ word: z.string(), count: z.int(), meaning: verdictValueSchema.optional() })),
  /** Set if nearly all its values are numbers. */
  range: z.object({ min: z.number(), max: z.number() }).nullable(),
  /** Its value in each of the first rows, cut short. */
  examples: z.array(z.string()),
  /** The verdict or score in each row that was read. For a column of text, the start of it in the first rows. */
  cells: z.array(z.string()),
  /** Set if it holds objects, whose fields are listed as columns too. */
  nested: z.boolean().optional(),
  /** The first value that a second row has too. */
  repeated: z.string().optional(),
});
export type ColumnProfile = z.infer<typeof columnProfileSchema>;

export const importQuestionSchema = z.object({
  id: z.string(),
  kind: z.enum([
    "texts",
    "who",
    "id",
    "people",
    "word",
    "line",
    "failure",
    "alike",
    "identical",
    "inverted",
    "property",
  ]),
  column: z.string(),
  message: z.string(),
  rows: z
    .array(z.object({ input: z.string(), output: z.string(), value: z.string() }))
    .describe("Up to two, to decide by"),
  answers: z.array(
    z.object({
      label: z.string(),
      changes: previewRequestSchema.omit({ partial: true }).describe("Fields that replace the mapping's"),
      settles: z.array(z.string()).describe("The ids of the questions that this answers"),
    }),
  ),
});
export type ImportQuestion = z.infer<typeof importQuestionSchema>;

export const importPreviewSchema = z.object({
  format: importFormatSchema,
  rows: z.int(),
  complete: z.boolean().describe("False if the file has more rows than were read"),
  sheets: z.array(z.string()),
  columns: z.array(columnProfileSchema),
  mapping: mappingFields.describe("A guess. It never says how the labelled rows were chosen."),
  questions: z.array(importQuestionSchema).describe("What a person must decide before the guess is safe"),
  settled: z.array(z.string()).describe("The ids of questions that the given or the saved mapping answers"),
  properties: z.array(z.string()).describe("Those that the mapping's task measures, if it exists"),
  saved: z
    .object({
      mapping: mappingFields,
      fileName: z.string(),
      createdAt: timeSchema,
      applied: z.boolean().describe("Whether the guess is built on it"),
    })
    .nullable()
    .describe("The latest import whose mapping fits this file"),
  problems: z.array(importProblemSchema),
});
export type ImportPreview = z.infer<typeof importPreviewSchema>;
