import { z } from "zod";
import { voidTargetSchema } from "../void";

export const goldEvents = [
  z.object({
    type: z.literal("labels.voided"),
    target: voidTargetSchema,
    /** The target in words, as it was then known. */
    source: z.string(),
    labels: z.int(),
    cases: z.int(),
    reason: z.string(),
  }),
  z.object({
    type: z.literal("gold.challenged"),
    case: z.string(),
    property: z.string(),
    reason: z.string(),
  }),
  z.object({
    type: z.literal("majority.ruled"),
    property: z.string(),
    settled: z.int(),
    fails: z.int(),
    left: z.int(),
    reason: z.string(),
  }),
  z.object({
    type: z.literal("labels.unsealed"),
    cases: z.int(),
    /** The task's `holdoutShare` from then on. */
    share: z.number(),
  }),
] as const;
