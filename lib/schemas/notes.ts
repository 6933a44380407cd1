import { z } from "zod";
import { spellTag } from "@/lib/common/tags";
import { caseIdSchema, nameSchema, prose, timeSchema } from "./common";
import { REVIEW_LIMITS } from "./review";

/** A tag that is being given. One that is being taken away or renamed is matched exactly as it is shown. */
export const newTagSchema = prose(REVIEW_LIMITS.tagLength).overwrite(spellTag);

const propertyField = nameSchema.optional().describe("By default the first property that has labels");

export const newNoteSchema = z.strictObject({ property: propertyField, note: prose(REVIEW_LIMITS.reasonLength) });
export type NewNote = z.infer<typeof newNoteSchema>;

export const caseNotesSchema = z.object({
  notes: z.array(
    z.object({ id: z.int(), property: z.string(), by: z.string(), own: z.boolean(), note: z.string(), at: timeSchema }),
  ),
  tags: z.array(z.object({ property: z.string(), tag: z.string() })).describe("Those of its working labels too"),
});
export type CaseNotes = z.infer<typeof caseNotesSchema>;

export const taggingSchema = z
  .strictObject({
    property: propertyField,
    cases: z.array(caseIdSchema).min(1).max(5_000),
    add: z.array(newTagSchema).max(REVIEW_LIMITS.tags).default([]),
    remove: z.array(nameSchema).max(REVIEW_LIMITS.tags).default([]),
  })
  .refine(({ add, remove }) => add.length + remove.length > 0, { path: ["add"], error: "Name at least one tag" })
  .refine(({ add, remove }) => !add.some((tag) => remove.includes(tag)), {
    path: ["remove"],
    error: "A tag cannot be both added and removed",
  });
export type Tagging = z.infer<typeof taggingSchema>;

export const tagRenameSchema = z.strictObject({
  property: propertyField,
  from: nameSchema,
  into: newTagSchema,
  merge: z.boolean().default(false).describe("Must be true if `into` is already in use, since a merge is for good"),
  reason: prose(),
});
export type TagRename = z.infer<typeof tagRenameSchema>;

export const taggedSchema = z.object({ cases: z.int() });

export const tagListQuerySchema = z.object({ property: propertyField });
export const tagListSchema = z.object({
  tags: z.array(z.object({ tag: z.string(), cases: z.int() })).describe("The 200 commonest, by plain count"),
});
