import type { Task } from "@/lib/server/core/tasks/find-task";
import { markDrawsChanged } from "@/lib/server/evidence/revisions/gold-revision";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { LabelRow } from "./read-gold-inputs";

/**
 * Tells whether a void takes away what made a case a random draw: its label from an import of randomly chosen labels.
 * Whatever it is labelled afterwards must not count in that label's place.
 */
export async function randomDrawTest(db: Tx, task: Task) {
  // A mapping is JSON text, and may hold a character that jsonb refuses.
  const where = { task: task.name, mapping: { contains: '"selection":"random"' } };
  const random = new Set((await db.orm.import.findMany({ where, select: { id: true } })).map(({ id }) => id));
  const isRandom = ({ importId }: Pick<LabelRow, "importId">) => importId !== null && random.has(importId);
  return (voided: Pick<LabelRow, "importId">[], left: LabelRow[]) =>
    left.length ? voided.some(isRandom) && !left.some(isRandom) : voided.some(({ importId }) => importId !== null);
}

/**
 * Takes these cases out of the samples in which an import drew them. One that a sample had also queued goes to the end
 * of that sample's order instead, since the import took its place in it. Needs the gold lock.
 */
export async function dropImportedDraws(tx: Tx, task: Task, property: string, caseIds: number[]) {
  if (!caseIds.length) return;
  const [{ changed }] = await tx.query<[{ changed: boolean }]>`
    WITH own AS (
      SELECT d.sample_id, d.case_id, d.position, s.class FROM draws d JOIN samples s ON s.id = d.sample_id
      WHERE s.task_id = ${task.id} AND s.property = ${property} AND d.case_id = ANY(${arrayOf(caseIds, "int")})),
    imported AS (
      SELECT own.sample_id, own.case_id, q.place FROM own LEFT JOIN queue_items q
        ON q.case_id = own.case_id AND q.property = ${property} AND q.sample_id = own.sample_id
      WHERE own.position = 0 AND own.case_id IN (SELECT case_id FROM own WHERE position = 0 AND class IS NULL)),
    ends AS MATERIALIZED (
      SELECT sample_id, max(position) AS last FROM draws WHERE sample_id IN (SELECT sample_id FROM imported) GROUP BY 1),
    requeued AS (
      UPDATE draws d SET position = moved.position, prelabelled = true FROM (
        SELECT sample_id, case_id, last + row_number() OVER (PARTITION BY sample_id ORDER BY place) AS position
        FROM imported JOIN ends USING (sample_id) WHERE place IS NOT NULL) moved
      WHERE (d.sample_id, d.case_id) = (moved.sample_id, moved.case_id)),
    dropped AS (DELETE FROM draws WHERE (sample_id, case_id) IN (SELECT sample_id, case_id FROM imported WHERE place IS NULL))
    SELECT EXISTS (SELECT FROM imported) AS changed`;
  if (!changed) return;
  await tx.execute`UPDATE task_revisions SET mended = gold WHERE task_id = ${task.id}`;
  await markDrawsChanged(tx, task.id);
}
