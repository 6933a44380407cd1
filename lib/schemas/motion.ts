import { z } from "zod";
import { basedOnSchema, evaluatorKeySchema, nameSchema, prose, timeSchema } from "./common";
import { positionSchema } from "./declaration";
import { checkSchema, motionEvidenceSchema, proposalWith } from "./motion-evidence";
import { motionKindSchema, motionOutcomeSchema, voteDecisionSchema } from "./motion-kind";

export const motionStatusSchema = z.enum(["open", ...motionOutcomeSchema.options]);
export type MotionStatus = z.infer<typeof motionStatusSchema>;

export const newMotionSchema = proposalWith({ reason: prose(), basedOn: basedOnSchema });
export type NewMotion = z.infer<typeof newMotionSchema>;

export const proposedSchema = z.object({
  id: z.int(),
  status: motionStatusSchema,
  evidenceSha256: z.string(),
  checks: z.array(checkSchema),
});
export type Proposed = z.infer<typeof proposedSchema>;

export const previewSchema = z.object({
  summary: z.string(),
  eligible: z.boolean(),
  checks: z.array(checkSchema),
  openMotion: z.int().nullable().describe("The motion that is already open on the same change"),
});
export type Preview = z.infer<typeof previewSchema>;

export const newVoteSchema = z.strictObject({
  decision: voteDecisionSchema,
  evidenceSha256: z.string().max(200).describe("The hash of the evidence that the voter saw"),
  reason: prose(),
});
export type NewVote = z.infer<typeof newVoteSchema>;

export const motionStateSchema = z.object({ status: motionStatusSchema });

export const newDemotionSchema = z.strictObject({
  scope: nameSchema.nullish().describe("By default, every scope at the task's highest position"),
  from: positionSchema.optional().describe("Refuse unless it stands here, so that a repeated request does nothing"),
  reason: prose(),
});
export type NewDemotion = z.infer<typeof newDemotionSchema>;

export const demotedSchema = z.object({
  demotions: z.array(
    z.object({ motion: z.int(), scope: z.string().nullable(), from: positionSchema, to: positionSchema }),
  ),
});
export type Demoted = z.infer<typeof demotedSchema>;

export const newFallbackSchema = z.strictObject({ evaluator: evaluatorKeySchema, reason: prose() });
export type NewFallback = z.infer<typeof newFallbackSchema>;

export const fellBackSchema = z.object({
  motion: z.int(),
  restored: z.string().nullable().describe("The predecessor that returned. Null if people decide."),
});

export const motionSummarySchema = z.object({
  id: z.int(),
  task: z.string(),
  kind: motionKindSchema,
  status: motionStatusSchema,
  summary: z.string(),
  proposer: z.object({ id: z.string(), name: z.string() }),
  quorum: z.int().describe("0 where no vote is needed"),
  approvals: z.int(),
  selfApproved: z.boolean(),
  awaitsYou: z.boolean().describe("True if the caller may vote on it and has not"),
  createdAt: timeSchema,
  closedAt: timeSchema.nullable(),
  closedBecause: z.string().nullable(),
});
export type MotionSummary = z.infer<typeof motionSummarySchema>;

const voterSchema = z.object({ id: z.string(), name: z.string(), invitedBy: z.string().nullable() });

export const motionSchema = motionSummarySchema.extend({
  reason: z.string(),
  simulated: z.boolean(),
  evidenceSha256: z.string(),
  recheckSha256: z.string().nullable(),
  checks: z.array(checkSchema),
  evidence: motionEvidenceSchema.omit({ cited: true, checks: true }),
  votes: z.array(z.object({ voter: voterSchema, decision: voteDecisionSchema, reason: z.string(), at: timeSchema })),
  waitingFor: z.array(voterSchema).describe("The governors who may still vote"),
  rivals: z
    .array(z.object({ id: z.int(), summary: z.string() }))
    .describe("The other open motions that its approval would make stale"),
  heldCases: z.int().describe("The task's cases that the gate holds now. 0 once the motion has ended"),
  entries: z.array(z.object({ seq: z.int(), type: z.string(), at: timeSchema, hash: z.string() })),
});
export type Motion = z.infer<typeof motionSchema>;
