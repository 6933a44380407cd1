import { z } from "zod";

export const evaluationEvents = [
  z.object({ type: z.literal("suite.saved"), name: z.string(), version: z.int(), sha256: z.string() }),
  z.object({ type: z.literal("suite.retired"), name: z.string(), reason: z.string() }),
  z.object({
    type: z.literal("endpoint.saved"),
    name: z.string(),
    origin: z.string(),
    monthlyCapUsd: z.number(),
    secretChanged: z.boolean(),
  }),
  z.object({ type: z.literal("endpoint.removed"), name: z.string() }),
  z.object({
    type: z.literal("evaluator.registered"),
    evaluator: z.string(),
    configDigest: z.string(),
    /** Drafts of its property so far, itself included. */
    draftsTried: z.int(),
  }),
] as const;
