import { conflict, quote } from "@/lib/common/problem";
import type { CaseNotes, NewNote } from "@/lib/schemas/notes";
import { storedString } from "@/lib/schemas/stored";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { findCase } from "@/lib/server/evidence/cases/find-case";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { raterNames } from "@/lib/server/evidence/gold/rater-names";
import { raterOf } from "@/lib/server/evidence/gold/readers";
import { findRow } from "@/lib/server/platform/db/row-page";
import { annotatedProperty, refuseIfHeld } from "./annotating";

type OfCase = { id: string };

/** A case's notes, oldest first, and its tags. Someone who holds it for review gets neither. */
export const getCaseNotes = taskOperation("gold.read", async (context, { id }: OfCase): Promise<CaseNotes> => {
  const { db, actor, task } = context;
  const { id: caseId } = await findCase(db, task, id);
  if ((await visibilityOf(context)).held.has(caseId)) return { notes: [], tags: [] };
  const rows = await db.orm.noteText.findMany({ where: { caseId }, orderBy: { id: "asc" } });
  const nameOf = await raterNames(db);
  return {
    notes: rows.map(({ id, property, userId, note, createdAt }) => ({
      id,
      property,
      by: nameOf(raterOf(userId)),
      own: userId === actor.id,
      note: storedString(note)!,
      at: createdAt.toISOString(),
    })),
    tags: await db.query<CaseNotes["tags"]>`
      SELECT DISTINCT property, tag FROM working_tags WHERE case_id = ${caseId} ORDER BY property, tag`,
  };
});

export const addNote = taskOperation("gold.manage", async (context, { id, property, note }: NewNote & OfCase) => {
  const { db, actor, task, now } = context;
  const found = await findCase(db, task, id);
  await refuseIfHeld(context, [[id, found]]);
  const about = await annotatedProperty(context, property);
  // The lock makes an erasure that has begun finish first, and one that has not wait, so that no note outlives it.
  const [added] = await db.query<{ id: number }[]>`
    INSERT INTO note_texts (case_id, property, task_id, user_id, note, created_at)
    SELECT case_id, ${about}::text, ${task.id}::int, ${actor.id}::text, ${JSON.stringify(note)}::text, ${now}::timestamptz
    FROM case_texts WHERE case_id = ${found.id} FOR KEY SHARE RETURNING id`;
  if (!added) throw conflict("case_erased", `The text of the case ${quote(id)} was erased, so it takes no notes.`);
  return added;
});

export const deleteNote = taskOperation("gold.manage", async (context, { id, note }: OfCase & { note: string }) => {
  const { db, task } = context;
  const found = await findCase(db, task, id);
  await refuseIfHeld(context, [[id, found]]);
  const row = await findRow("note", note, (own) => db.orm.noteText.findFirst({ where: { id: own, caseId: found.id } }));
  await db.orm.noteText.deleteMany({ where: { id: row.id } });
});
