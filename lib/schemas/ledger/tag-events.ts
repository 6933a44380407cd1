import { z } from "zod";

export const tagEvents = [
  z.object({
    type: z.literal("tag.renamed"),
    property: z.string(),
    from: z.string(),
    into: z.string(),
    merged: z.boolean(),
    reason: z.string(),
  }),
] as const;
