import { z } from "zod";
import { caseGoldSchema } from "./case";
import {
  caseIdSchema,
  evaluatorKeySchema,
  nameSchema,
  nextCursorSchema,
  pageFields,
  rangeFields,
  rowIdSchema,
  timeSchema,
} from "./common";
import { goldStateSchema, outcomeSchema } from "./ingest";
import { pairedResultSchema } from "./workers";

const verdictKindSchema = z.enum([...outcomeSchema.options, "decided", "undecided"]);
/** A verdict that was read from a case may be sent back as a filter. */
const verdictFilterSchema = z
  .enum([...verdictKindSchema.options, "insufficient-evidence"])
  .transform((it) => (it === "insufficient-evidence" ? "abstained" : it))
  .pipe(verdictKindSchema);

export const caseFilterSchema = z.object({
  q: z.string().trim().max(500).optional().describe("Text in the id, input, output or reference, in any letter case"),
  class: nameSchema.optional(),
  unclassed: z.stringbool().optional().describe("Cases with no class"),
  scope: nameSchema.optional(),
  worker: nameSchema.optional(),
  evaluator: evaluatorKeySchema.optional().describe("Cases that this evaluator has judged"),
  verdict: verdictFilterSchema
    .optional()
    .describe("The verdict that counts, of `evaluator` or else of any. `decided` is a pass or a fail"),
  scoreFrom: z.coerce.number<number | string>().optional().describe("Cases that `evaluator` scored this or higher"),
  scoreBelow: z.coerce.number<number | string>().optional().describe("Cases that `evaluator` scored under this"),
  alsoJudgedBy: evaluatorKeySchema.optional().describe("Cases that this second evaluator has judged"),
  alsoVerdict: verdictFilterSchema.optional().describe("The verdict of `alsoJudgedBy`"),
  differsFrom: evaluatorKeySchema.optional().describe("Cases on which this evaluator and `evaluator` differ"),
  property: nameSchema
    .optional()
    .describe("Whose gold and tags are meant. By default that of `evaluator`, or else any"),
  gold: z
    .enum([...goldStateSchema.options, "settled", "any", "none"])
    .optional()
    .describe("`settled` is a pass or a fail"),
  criterion: nameSchema
    .optional()
    .describe("`verdict` of `evaluator`, and `gold`, are then of this criterion of the rubric"),
  tag: nameSchema.optional(),
  note: z.string().trim().max(500).optional().describe("Text in a note or in a label's reason, in any letter case"),
  untagged: z.stringbool().optional(),
  counted: z
    .stringbool()
    .optional()
    .describe("Only cases that count toward the rates; with `evaluator` and no dates, those of its calibration period"),
  allGold: z.stringbool().optional().describe("With `counted`: of every period, whether or not the labels are fresh"),
  overall: z.stringbool().optional().describe("With `counted` and `class`: leave out samples of that class alone"),
  handPicked: z.stringbool().optional().describe("With `gold`: only cases that no sample has drawn"),
  pairedWith: nameSchema
    .optional()
    .describe("With `worker` and `property`: its counted cases on inputs that this other worker answered too"),
  pairedResult: pairedResultSchema.optional().describe("With `pairedWith`: how `worker` did against it on the input"),
  latest: z.coerce
    .number<number | string>()
    .int()
    .min(1)
    .max(10_000)
    .optional()
    .describe("Look only among this many of the newest cases within the dates"),
  ...rangeFields,
});
export type CaseFilter = z.infer<typeof caseFilterSchema>;

export const caseQuerySchema = caseFilterSchema.extend({ ...pageFields, cursor: rowIdSchema.optional() });
export type CaseQuery = z.infer<typeof caseQuerySchema>;

export const caseSummarySchema = z.object({
  id: z.string(),
  input: z.string().describe("Its beginning"),
  output: z.string().describe("Its beginning"),
  erased: z.boolean(),
  blind: z.boolean().describe("True while the caller holds it for review, so that verdicts and gold are withheld"),
  class: z.string().nullable(),
  scope: z.string().nullable(),
  worker: z.string().nullable(),
  occurredAt: timeSchema,
  verdicts: z.array(z.object({ evaluator: z.string(), verdict: outcomeSchema, reason: z.string().nullable() })),
  gold: z
    .array(
      caseGoldSchema.pick({ property: true, verdict: true }).extend({
        reasons: z.array(z.object({ by: z.string(), reason: z.string() })),
        tags: z.array(z.string()),
      }),
    )
    .optional()
    .describe("Absent for a caller who may not read gold"),
  remarks: z
    .array(
      z.object({
        property: z.string(),
        tags: z.array(z.string()),
        notes: z.array(z.object({ by: z.string(), note: z.string() })),
      }),
    )
    .optional()
    .describe("Its tags and notes, whether or not it has gold. Absent for a caller who may not read gold"),
});
export type CaseSummary = z.infer<typeof caseSummarySchema>;

export const casePageSchema = z.object({
  cases: z.array(caseSummarySchema),
  nextCursor: nextCursorSchema.describe("A search for something rare may give a short page and still go on"),
});

export const caseCountQuerySchema = caseFilterSchema.extend({
  cursor: rowIdSchema.optional().describe("A page's nextCursor, to count only the cases after that page"),
  upTo: z.coerce.number().int().min(1).optional().describe("Counting may stop once it has found this many"),
});
export type CaseCountQuery = z.infer<typeof caseCountQuerySchema>;

export const searchIndexSchema = z.object({
  caughtUp: z.boolean().describe("While false, a search finds the same cases, but may be slow"),
  bytes: z.int().describe("The size of this task's index"),
});
export type SearchIndex = z.infer<typeof searchIndexSchema>;

export const caseCountSchema = z.object({
  count: z.int(),
  exact: z.boolean().describe("False if only the newest cases were counted"),
});
export type CaseCount = z.infer<typeof caseCountSchema>;

const mistakesOfKindSchema = z.object({
  cases: z.int(),
  untagged: z.int(),
  tags: z.array(z.object({ tag: z.string(), cases: z.int() })).describe("Commonest first. A case may have several"),
});

export const mistakeQuerySchema = caseFilterSchema.required({ evaluator: true }).omit({
  verdict: true,
  gold: true,
  tag: true,
  untagged: true,
});
export type MistakeQuery = z.infer<typeof mistakeQuerySchema>;

export const mistakesSchema = z.object({
  misses: mistakesOfKindSchema.describe("People failed the case and the evaluator passed it"),
  falseAlarms: mistakesOfKindSchema.describe("People passed the case and the evaluator failed it"),
});
export type Mistakes = z.infer<typeof mistakesSchema>;

export const handpickSchema = z.strictObject({
  cases: z.array(caseIdSchema).min(1).max(5_000),
  properties: z.array(nameSchema).min(1).max(50),
  overlap: z.int().min(1).max(5).default(1),
});
export type Handpick = z.infer<typeof handpickSchema>;

export const handpickedSchema = z
  .object({ queued: z.int(), alreadyQueued: z.int(), alreadyLabelled: z.int(), erased: z.int() })
  .describe("Each counts pairs of a case and a property");
export type Handpicked = z.infer<typeof handpickedSchema>;

export const exportQuerySchema = caseFilterSchema.extend({
  format: z.enum(["csv", "jsonl", "xlsx"]),
  bom: z.stringbool().optional().describe("Start a CSV with a byte-order mark, without which Excel misreads UTF-8"),
});
export type ExportQuery = z.infer<typeof exportQuerySchema>;
