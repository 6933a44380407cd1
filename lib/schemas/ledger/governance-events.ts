import { z } from "zod";
import { motionKindSchema, motionOutcomeSchema, voteDecisionSchema } from "@/lib/schemas/motion-kind";
import { storedDeclarationSchema, positionSchema } from "../declaration";

export const suspensionCauseSchema = z.enum(["below", "stale", "uncalibrated"]);
export type SuspensionCause = z.infer<typeof suspensionCauseSchema>;

const motion = z.int();
const scope = z.string().nullable();
/** Null stands for the one unnamed worker. */
const worker = z.string().nullable();
/** The next version of the declaration, and the positions that it carries over. */
const nextVersion = {
  declaration: storedDeclarationSchema,
  positions: z.array(z.object({ scope, position: positionSchema })),
};

export const governanceEvents = [
  z.object({
    type: z.literal("motion.proposed"),
    motion,
    kind: motionKindSchema,
    summary: z.string(),
    reason: z.string(),
    evidenceSha256: z.string(),
  }),
  z.object({
    type: z.literal("motion.voted"),
    motion,
    decision: voteDecisionSchema,
    reason: z.string(),
    evidenceSha256: z.string(),
  }),
  z.object({
    type: z.literal("motion.closed"),
    motion,
    outcome: motionOutcomeSchema,
    reason: z.string().nullable(),
    selfApproved: z.boolean(),
    /** The evidence on which the checks ran again when the quorum was reached. */
    recheckSha256: z.string().nullable(),
  }),
  z.object({
    type: z.literal("authority.granted"),
    motion,
    evaluator: z.string(),
    replaces: z.array(z.string()),
    ...nextVersion,
  }),
  z.object({ type: z.literal("suspension.lifted"), motion, evaluator: z.string() }),
  z.object({
    type: z.literal("position.changed"),
    motion,
    scope,
    from: positionSchema,
    to: positionSchema,
    /** The version whose edge was followed. */
    version: z.int(),
    automatic: z.boolean(),
    /** Of a promotion: the worker that it approves. */
    worker: worker.optional(),
    /** Of a demotion whose edge the declaration lacked. */
    declaration: nextVersion.declaration.optional(),
    positions: nextVersion.positions.optional(),
  }),
  z.object({ type: z.literal("worker.approved"), motion, worker, scopes: z.array(scope) }),
  z.object({ type: z.literal("grader.suspended"), evaluator: z.string(), because: suspensionCauseSchema }),
  z.object({
    type: z.literal("grader.fell_back"),
    motion,
    evaluator: z.string(),
    /** The predecessor that returns, if one does. */
    restored: z.string().nullable(),
    ...nextVersion,
  }),
] as const;
