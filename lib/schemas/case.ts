import { z } from "zod";
import { timeSchema } from "./common";
import { evaluatorSchema } from "./declaration";
import { criterionResultSchema, evidencePacketSchema, goldStateSchema, verdictValueSchema } from "./evidence";
import { nextActionSchema } from "./next-action";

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
  score: z.number().nullable(),
  costUsd: z.number().nullable(),
  latencyMs: z.number().nullable(),
  criteria: z.array(settledCriterionSchema).nullable(),
  nextAction: nextActionSchema.describe(
    "On a case's last attempt, as things stand now; on an earlier one, as they stood",
  ),
  at: timeSchema,
});
export type CaseVerdict = z.infer<typeof caseVerdictSchema>;

export const caseGoldSchema = z.object({ property: z.string(), verdict: goldStateSchema, settledAt: timeSchema });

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
  scope: z.string().nullable(),
  worker: z.string().nullable(),
  scenario: z.string().nullable(),
  trial: z.int().nullable(),
  occurredAt: timeSchema,
  subjectDigest: z.string().describe('SHA-256 of {"input":…,"output":…} as JSON with sorted keys and no spaces'),
  verdicts: z.array(caseVerdictSchema),
  gold: z.array(caseGoldSchema).optional().describe("Absent for a caller who may not read gold"),
});
export type CaseDetail = z.infer<typeof caseDetailSchema>;
