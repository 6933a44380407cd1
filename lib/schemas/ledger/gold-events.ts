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
] as const;
