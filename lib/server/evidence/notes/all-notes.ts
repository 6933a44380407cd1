import { Prisma } from "@/lib/server/platform/db";

/** What people wrote of each case, in a note or as a working label's reason, to select from. `note` is JSON text. */
export const ALL_NOTES = Prisma.sql`(
  SELECT task_id, case_id, property, note FROM note_texts UNION ALL
  SELECT l.task_id, l.case_id, l.property, t.reason FROM working_labels l JOIN label_texts t ON t.label_id = l.id) notes`;
