import { z } from "zod";
import { storedDeclarationSchema } from "../declaration";
import { policySchema } from "../policy";
import { scopePositionSchema } from "../task";

const policy = policySchema.optional().describe("Only in a task's first entry: the policy that it starts with");

export const taskEvents = [
  z.object({
    type: z.literal("task.declared"),
    declaration: storedDeclarationSchema,
    /** PAA carries nothing from one version to the next, so the entry says where each scope stands. */
    positions: z.array(scopePositionSchema),
    /** The motion that adopted it, if it needed one. */
    motion: z.int().optional(),
    adoptedWithoutEvidence: z.boolean().optional(),
    policy,
  }),
  z.object({ type: z.literal("task.offered"), declaration: storedDeclarationSchema, waitsBecause: z.string(), policy }),
  z.object({ type: z.literal("policy.changed"), version: z.int(), policy: policySchema }),
  z.object({ type: z.literal("rubric.saved"), ref: z.string(), version: z.int(), sha256: z.string() }),
] as const;
