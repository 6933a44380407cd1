import { z } from "zod";
import { declarationSchema } from "../declaration";
import { policySchema } from "../policy";
import { scopePositionSchema } from "../task";

export const taskEvents = [
  z.object({
    type: z.literal("task.declared"),
    declaration: declarationSchema,
    /** PAA carries nothing from one version to the next, so the entry says where each scope stands. */
    positions: z.array(scopePositionSchema),
    /** The motion that adopted it, if it needed one. */
    motion: z.int().optional(),
    adoptedWithoutEvidence: z.boolean().optional(),
  }),
  z.object({ type: z.literal("task.offered"), declaration: declarationSchema, waitsBecause: z.string() }),
  z.object({ type: z.literal("policy.changed"), version: z.int(), policy: policySchema }),
  z.object({ type: z.literal("rubric.saved"), ref: z.string(), version: z.int(), sha256: z.string() }),
] as const;
