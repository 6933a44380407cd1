import { holdoutLot } from "@/lib/rules/calibration/holdout";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf, unnest } from "@/lib/server/platform/db/unnest";
import { groupsOfCases } from "./case-groups";

/** Whether a case's labels of a property are sealed, as a condition. Most readers need only the working views. */
export const isSealed = (caseId: Prisma.Sql, property: Prisma.Sql) => Prisma.sql`
  EXISTS (SELECT FROM seals s WHERE s.case_id = ${caseId} AND s.property = ${property} AND s.unsealed_at IS NULL OFFSET 0)`;

/** The properties of a case whose labels are sealed. */
export async function sealedProperties(db: Tx, caseId: number): Promise<string[]> {
  const seals = await db.orm.seal.findMany({ where: { caseId, unsealedAt: null }, orderBy: { property: "asc" } });
  return seals.map(({ property }) => property);
}

/** Takes a case out of the test set because the gate needs its labels. The gate's answer is the record of that. */
export async function unsealForGate(tx: Tx, task: Task, caseId: number, properties: string[], now: Date) {
  await bumpGoldRevision(tx, task.id, [caseId]);
  const where = { caseId, property: { in: properties }, unsealedAt: null };
  await tx.orm.seal.updateMany({ where, data: { unsealedAt: now } });
}

/**
 * Seals those of these cases whose group is held out, if the labels that they now have are their first. Labels
 * that decide a hold or a release's trial are never sealed, since the answer shows them. Call it under the gold lock, before their gold is written. `liveIds` are the labels that count on them.
 */
export async function sealFirstLabels(tx: Tx, task: Task, property: string, caseIds: number[], liveIds: number[]) {
  const groups = await groupsOfCases(tx, task, caseIds);
  const lots = unnest([...groups], {
    case_id: ["int", ([caseId]) => caseId],
    lot: ["float8", ([, group]) => holdoutLot(task, group)],
  });
  // The share is read again here, since it may have been lowered while this transaction waited for the lock.
  await tx.execute`
    INSERT INTO seals (case_id, property, task_id, lot)
    SELECT t.case_id, ${property}::text, ${task.id}::int, t.lot FROM ${lots}
    WHERE t.lot < (SELECT (state -> 'policy' ->> 'holdoutShare')::float8 FROM tasks WHERE id = ${task.id})
      AND NOT EXISTS (SELECT FROM gold WHERE case_id = t.case_id AND property = ${property}
        AND (labels > 0 OR state <> 'disputed') OFFSET 0)
      AND NOT EXISTS (SELECT FROM labels WHERE case_id = t.case_id AND property = ${property}
        AND id <> ALL(${arrayOf(liveIds, "int")}) OFFSET 0)
      AND NOT EXISTS (SELECT FROM holds WHERE case_id = t.case_id AND ${property} = ANY(properties) OFFSET 0)
      AND (SELECT scenario FROM cases WHERE id = t.case_id) IS NULL
    ON CONFLICT DO NOTHING`;
}
