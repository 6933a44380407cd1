import { z } from "zod";
import { timeSchema } from "./common";
import { positionSchema } from "./declaration";
import { sentCaseSchema } from "./ingest";

export const gateDecisionSchema = z.enum(["allow", "hold", "block"]);
export type GateDecision = z.infer<typeof gateDecisionSchema>;

export const gateReasonSchema = z.object({
  code: z.enum([
    "failed",
    "person_failed",
    "ambiguous",
    "hold_expired",
    "manual",
    "disabled",
    "archived",
    "hitl",
    "person_gates",
    "no_verdict",
    "due_for_review",
    "suspended",
    "with_people",
    "class_below",
    "disagreement",
    "unapproved_worker",
    "person_passed",
    "passed",
  ]),
  message: z.string(),
  evaluator: z.string().optional(),
});
export type GateReason = z.infer<typeof gateReasonSchema>;

export const gateQuerySchema = z.object({
  wait: z.coerce
    .number<number | string>()
    .min(0)
    .max(60)
    .optional()
    .describe("Seconds to wait for a held case to be decided"),
});

export const gatedCaseSchema = z.strictObject({ case: sentCaseSchema });

export const gateAnswerSchema = z.object({
  decision: gateDecisionSchema,
  enforced: z.boolean().describe("False in shadow"),
  reasons: z.array(gateReasonSchema),
  expiresAt: timeSchema.nullable().describe("When a hold that no one has answered becomes a block"),
});
export type GateAnswer = z.infer<typeof gateAnswerSchema>;

export const recordedAnswerSchema = gateAnswerSchema.omit({ expiresAt: true }).extend({
  number: z.int(),
  position: positionSchema,
  verdicts: z.array(z.object({ evaluator: z.string(), attempt: z.int(), outcome: z.string() })),
  ledgerSeq: z.int(),
  ledgerHash: z.string(),
  at: timeSchema,
});
export type RecordedAnswer = z.infer<typeof recordedAnswerSchema>;

export const gateHistorySchema = z.object({
  answers: z.array(recordedAnswerSchema).describe("Newest first. Empty while the caller holds the case for review."),
  heldUntil: timeSchema.nullable(),
});
export type GateHistory = z.infer<typeof gateHistorySchema>;
