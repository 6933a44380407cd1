import { z } from "zod";
import { statusSchema } from "./calibration";
import { nameSchema, prose, rateSchema, timeSchema } from "./common";

export const voidTargetSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("import"), id: nameSchema }),
  z.strictObject({ kind: z.literal("person"), id: nameSchema }),
  z.strictObject({ kind: z.literal("rubric"), ref: nameSchema, version: z.int32().min(1) }),
]);
export type VoidTarget = z.infer<typeof voidTargetSchema>;

export const newVoidSchema = z.strictObject({ target: voidTargetSchema, reason: prose() });
export type NewVoid = z.infer<typeof newVoidSchema>;

export const voidedSchema = z.object({ labels: z.int(), cases: z.int(), ledgerSeq: z.int() });
export type Voided = z.infer<typeof voidedSchema>;

export const labelSourceSchema = z.object({
  target: voidTargetSchema,
  name: z.string(),
  labels: z.int().describe("Those that still count"),
  lastAt: timeSchema,
});
export type LabelSource = z.infer<typeof labelSourceSchema>;

const standingSchema = z.object({ status: statusSchema, pairs: z.int(), tpr: rateSchema, tnr: rateSchema });

/** A judge now, and as it would be after a change to the gold. */
export const rateChangeSchema = z.object({ key: z.string(), before: standingSchema, after: standingSchema });
export type RateChange = z.infer<typeof rateChangeSchema>;

export const voidPreviewSchema = z.object({
  labels: z.int(),
  cases: z.int(),
  motionRequired: z.boolean().describe("True once a decision has cited any of these labels"),
  evaluators: z.array(rateChangeSchema),
});
export type VoidPreview = z.infer<typeof voidPreviewSchema>;
