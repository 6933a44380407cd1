import { z } from "zod";
import { importCountsSchema, importFormatSchema, selectionSchema } from "../import";

export const importEvents = [
  z.object({
    type: z.literal("import.finished"),
    import: z.string(),
    file: z.string(),
    sha256: z.string(),
    format: importFormatSchema,
    ...importCountsSchema.shape,
    labelColumns: z.array(z.string()),
    selection: selectionSchema.nullable(),
    /** The id of the owner who answers for its labels. */
    answeredBy: z.string().nullable(),
  }),
] as const;
