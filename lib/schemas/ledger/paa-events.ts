import { z } from "zod";
import { paaImportedSchema } from "../paa";

export const paaEvents = [
  z.object({
    type: z.literal("paa.imported"),
    /** What its labels name as their import. */
    import: z.string(),
    /** Of the new records' digests, in their order. */
    sha256: z.string(),
    ...paaImportedSchema.shape,
    records: z.int(),
  }),
] as const;
