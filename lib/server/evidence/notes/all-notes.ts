import { Prisma } from "@/lib/server/platform/db";

/**
 * What people wrote of each case, in a note or as a working label's reason, to select from. `note` is JSON text, and
 * `verdict` is the label's, or null.
 */
export const ALL_NOTES = Prisma.sql`(
  SELECT task_id, case_id, property, note, NULL AS verdict FROM note_texts
  UNION ALL
  SELECT l.task_id, l.case_id, l.property, t.reason, l.verdict
  FROM working_labels l JOIN label_texts t ON t.label_id = l.id) notes`;
