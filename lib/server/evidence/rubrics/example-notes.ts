// The note on an example may quote its case, so it must go when the case is erased. Rubrics and motions never change,
// so they hold a note's digest in its place, and its text is kept apart.

import { sha256 } from "@/lib/common/digest";
import type { WithExamples } from "@/lib/schemas/rubric";
import type { Tx } from "@/lib/server/platform/db";
import { unnest } from "@/lib/server/platform/db/unnest";

export const isDigest = (note: string) => /^sha256:[\da-f]{64}$/.test(note);
const digestOfNote = (note: string) => (isDigest(note) ? note : `sha256:${sha256(note)}`);

const notesOf = ({ examples = [] }: WithExamples) =>
  examples.flatMap(({ case: id, note }) => (note ? { id, note } : []));

function mapNotes<R extends WithExamples>(rubric: R, change: (note: string, caseId: string) => string | undefined): R {
  if (!rubric.examples) return rubric;
  const examples = rubric.examples.map(({ note: given, ...example }) => {
    const note = given && change(given, example.case);
    return note ? { ...example, note } : example;
  });
  return { ...rubric, examples };
}

/** The rubric as it is stored. */
export const withNoteDigests = <R extends WithExamples>(rubric: R) => mapNotes(rubric, digestOfNote);

/** Keeps the text of a rubric's notes, unless their cases have been erased. */
export async function storeNotes(tx: Tx, taskId: number, rubric: WithExamples) {
  const notes = notesOf(rubric).filter(({ note }) => !isDigest(note));
  if (!notes.length) return;
  const given = unnest(notes, {
    external_id: ["text", (it) => it.id],
    digest: ["text", (it) => digestOfNote(it.note)],
    note: ["text", (it) => it.note],
  });
  await tx.execute`
    WITH given AS (SELECT * FROM ${given})
    INSERT INTO example_note_texts (case_id, digest, note)
    SELECT c.id, g.digest, g.note FROM given g JOIN cases c ON c.task_id = ${taskId} AND c.external_id = g.external_id
    WHERE EXISTS (SELECT FROM case_texts WHERE case_id = c.id) ON CONFLICT DO NOTHING`;
}

/** A stored rubric with the text of its notes. Those that were erased are left out. */
export async function withNoteTexts<R extends WithExamples>(db: Tx, taskId: number, rubric: R): Promise<R> {
  const ids = notesOf(rubric).map(({ id }) => id);
  if (!ids.length) return rubric;
  const kept = await db.query<{ id: string; digest: string; note: string }[]>`
    SELECT c.external_id AS id, n.digest, n.note FROM cases c JOIN example_note_texts n ON n.case_id = c.id
    WHERE c.task_id = ${taskId} AND c.external_id = ANY(${ids}::text[])`;
  return mapNotes(rubric, (note, id) => kept.find((it) => it.id === id && it.digest === digestOfNote(note))?.note);
}
