import { z } from "zod";
import { evaluatorKeySchema, nameSchema, prose } from "./common";

const discardWork = z.boolean().optional().describe("Yes, remove the work that others have done on its cases too");

const retirement = {
  evaluator: evaluatorKeySchema,
  successor: evaluatorKeySchema.optional().describe("For a blocking exact check: the version that takes its place"),
};

const merge = { from: nameSchema, into: nameSchema };

/** The mendings that may take a motion. */
export const governedActSchema = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("undo"), import: z.string().max(200), discardWork }),
  z.strictObject({ kind: z.literal("retire"), ...retirement }),
  z.strictObject({ kind: z.literal("merge"), ...merge }),
  z.strictObject({ kind: z.literal("take-back"), sample: z.int32().min(1) }),
]);
export type GovernedAct = z.infer<typeof governedActSchema>;

export const mendingActSchema = z.discriminatedUnion("kind", [
  ...governedActSchema.options,
  z.strictObject({ kind: z.literal("archive") }),
  z.strictObject({ kind: z.literal("restore") }),
  z.strictObject({ kind: z.literal("delete") }),
]);
export type MendingAct = z.infer<typeof mendingActSchema>;
export type ActOf<Kind> = Extract<MendingAct, { kind: Kind }>;

export const mendingPreviewSchema = z.object({
  summary: z.string(),
  effects: z.array(z.string()).describe("What it would do, a sentence each"),
  lostWork: z.array(z.string()).describe("Other people's work that would go with it, and only on `discardWork`"),
  motionBecause: z.string().nullable().describe("Why it takes a motion, if it does"),
  decisions: z.array(z.int()).describe("The decisions that cited what it would remove"),
  refusal: z.object({ code: z.string(), message: z.string() }).nullable().describe("Why it cannot be done at all"),
});
export type MendingPreview = z.infer<typeof mendingPreviewSchema>;

export const mendingReasonSchema = z.strictObject({ reason: prose() });
export const newUndoSchema = mendingReasonSchema.extend({ discardWork });
export const newRetirementSchema = mendingReasonSchema.extend(retirement);
export const newMergeSchema = mendingReasonSchema.extend(merge);

export const mendedSchema = z.object({
  ledgerSeq: z.int(),
  finished: z.boolean().describe("False while a large one goes on in the background"),
});
export type Mended = z.infer<typeof mendedSchema>;
