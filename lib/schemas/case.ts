import { z } from "zod";
import { timeSchema } from "./common";
import { evaluatorSchema } from "./declaration";
import { criterionResultSchema, evidencePacketSchema, goldStateSchema, verdictValueSchema } from "./ingest";
import { marksSchema } from "./marked-words";
import { nextActionSchema } from "./next-action";
import { rubricSchema } from "./rubric";

const settledCriterionSchema = criterionResultSchema.extend({
  result: verdictValueSchema.describe("As the server derived it"),
  claimed: verdictValueSchema.nullable().describe("As the evaluator gave it; null if it left the criterion out"),
});
export type SettledCriterion = z.infer<typeof settledCriterionSchema>;

export const caseVerdictSchema = z.object({
  evaluator: z.string(),
  identity: evaluatorSchema.describe("The evaluator's seven fields when the verdict arrived"),
  authority: evaluatorSchema.shape.authority,
  attempt: z.int(),
  verdict: verdictValueSchema,
  counted: z.boolean().describe("True for the first attempt that is not an error"),
  reason: z.string().nullable(),
  decidedBy: z.string().optional().describe("For a cascade, the key of the stage that decided"),
  score: z.number().nullable(),
  costUsd: z.number().nullable(),
  latencyMs: z.number().nullable(),
  criteria: z.array(settledCriterionSchema).nullable(),
  rubric: rubricSchema
    .pick({ ref: true, version: true, criteria: true })
    .nullable()
    .describe("The wording that `criteria` answer: what the console's judge was sent, or else what was in force"),
  nextAction: nextActionSchema.describe(
    "On a case's last attempt, as things stand now; on an earlier one, as they stood",
  ),
  at: timeSchema,
});
export type CaseVerdict = z.infer<typeof caseVerdictSchema>;

export const caseGoldSchema = z.object({ property: z.string(), verdict: goldStateSchema, settledAt: timeSchema });

export const caseGoldDetailSchema = caseGoldSchema.extend({
  dispute: z
    .enum(["split", "hard-case", "challenge"])
    .nullable()
    .describe("Why it is disputed: people differ, it was skipped or could not be judged, or an owner challenged it"),
  unconfirmed: z.boolean().describe("True for a single fail that is due a second read"),
  ruling: z
    .enum(["independent", "own", "barred"])
    .optional()
    .describe("For an owner. `own`: they labelled it and may rule, as there is no other. `barred`: another must"),
});
export type CaseGold = z.infer<typeof caseGoldDetailSchema>;
export type DisputeCause = NonNullable<CaseGold["dispute"]>;
export type RulingRight = NonNullable<CaseGold["ruling"]>;

export const caseLabelSchema = z.object({
  id: z.int(),
  property: z.string(),
  verdict: z.enum(["pass", "fail", "cannot-judge", "ambiguous"]),
  status: z.enum(["live", "superseded", "voided"]).describe("Only a live label counts"),
  adjudication: z.boolean().describe("True for an owner's ruling on a dispute"),
  selfRuled: z.boolean().describe("True for a ruling by an owner who had labelled the case"),
  byMajority: z.boolean().describe("True for one of many rulings for the majority"),
  followUp: z.boolean().describe("True for a read that was asked for because of an earlier answer"),
  by: z.string().describe("The person, or the column of an imported file"),
  own: z.boolean().describe("True if the caller gave it"),
  imported: z.object({ id: z.string(), by: z.string() }).nullable().describe("The import, and who answers for it"),
  sighted: z.boolean().describe("True if its giver could have read the judges' verdicts"),
  reason: z.string().nullable(),
  score: z.number().nullable(),
  criteria: z.record(z.string(), z.string()).nullable(),
  tags: z.array(z.string()),
  marks: marksSchema,
  rubricVersion: z.int().nullable(),
  at: timeSchema,
});
export type CaseLabel = z.infer<typeof caseLabelSchema>;

export const caseDetailSchema = z.object({
  id: z.string(),
  input: z.unknown(),
  output: z.unknown(),
  reference: z.unknown(),
  intent: z.unknown(),
  evidence: evidencePacketSchema.nullable(),
  metadata: z.unknown(),
  erased: z.boolean().describe("True once its text has been erased"),
  class: z.string().nullable(),
  group: z.string().nullable().describe("As it was sent. With none, the case is grouped by its scenario or its input"),
  scope: z.string().nullable(),
  worker: z.string().nullable(),
  scenario: z.string().nullable(),
  trial: z.int().nullable(),
  occurredAt: timeSchema,
  subjectDigest: z.string().describe('SHA-256 of {"input":…,"output":…} as JSON with sorted keys and no spaces'),
  verdicts: z.array(caseVerdictSchema),
  gold: z.array(caseGoldDetailSchema).optional().describe("Absent for a caller who may not read gold"),
  labels: z.array(caseLabelSchema).optional().describe("Absent for a caller who may not read gold"),
  sealed: z
    .array(z.string())
    .optional()
    .describe(
      "The properties whose labels are kept for the test set. Only their giver, and whoever rules on them, sees those",
    ),
  blind: z.boolean().describe("True while the caller holds it for review: verdicts, gold and metadata are withheld"),
});
export type CaseDetail = z.infer<typeof caseDetailSchema>;
