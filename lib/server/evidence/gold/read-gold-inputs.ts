import type { Asked, StoredLabel } from "@/lib/rules/gold";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { mapResult, PREPARED, Prisma, queryStatement } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { hasAnotherReader } from "./readers";

export type LabelRow = StoredLabel & { caseId: number; evaluatorId: number; importId: string | null; createdAt: Date };

const idsOf = (caseIds: number[]) => arrayOf([...new Set(caseIds)], "int");

const selectLabels = (source: Prisma.Sql, property: string, caseIds: number[]) => queryStatement<LabelRow[]>`
  ${PREPARED} SELECT l.id, l.case_id AS "caseId", l.rater, l.verdict, l.adjudication, l.follow_up AS "followUp",
    l.by_majority AS "byMajority", l.evaluator_id AS "evaluatorId", l.import_id AS "importId",
    l.import_id IS NOT NULL AS imported, l.created_at AS "createdAt"
  FROM unnest(${idsOf(caseIds)}) AS wanted(id),
    LATERAL (SELECT * FROM ${source} s WHERE case_id = wanted.id AND property = ${property} OFFSET 0) l
  ORDER BY l.id`;

/** The labels that count on these cases, oldest first. */
export const selectLiveLabels = (property: string, caseIds: number[]) =>
  selectLabels(Prisma.sql`live_labels`, property, caseIds);

/** The same with the superseded ones and the undos. */
export const selectUnvoidedLabels = (property: string, caseIds: number[]) =>
  selectLabels(
    Prisma.sql`(SELECT * FROM labels WHERE NOT EXISTS (SELECT FROM label_voids WHERE label_id = labels.id))`,
    property,
    caseIds,
  );

type AskedRow = Asked & { caseId: number; skippedAt: Date | null; hasSecondReader: boolean };

/** What the queue asked of each of these cases. One that was never queued needs one label. */
export function selectAsked(task: Task, property: string, caseIds: number[]) {
  const labels = Prisma.sql`live_labels WHERE case_id = q.case_id AND property = q.property`;
  const anotherReader = hasAnotherReader(Prisma.sql`${task.name}`, Prisma.sql`ARRAY(SELECT rater FROM ${labels})`);
  const rows = queryStatement<AskedRow[]>`
    ${PREPARED} SELECT q.case_id AS "caseId", q.needed, q.confirm_fails AS "confirmFails", skip.*,
      (SELECT json_build_object('afterLabelId', after_label_id, 'barred', barred) FROM challenges
        WHERE case_id = q.case_id AND property = q.property) AS challenge,
      CASE WHEN q.confirm_fails AND EXISTS (SELECT FROM ${labels} AND verdict = 'fail' OFFSET 0)
        THEN ${anotherReader} ELSE false END AS "hasSecondReader"
    FROM unnest(${idsOf(caseIds)}) AS wanted(id),
      LATERAL (SELECT * FROM queue_items WHERE case_id = wanted.id AND property = ${property} OFFSET 0) q,
      LATERAL (SELECT count(*) > 0 AS skipped, count(*) FILTER (WHERE state = 'skipped')::int AS skips,
          min(skipped_at) AS "skippedAt"
        FROM assignments WHERE case_id = q.case_id AND q.property = ANY(properties)
          AND skipped_at IS NOT NULL AND state <> 'labelled') skip`;
  return mapResult(rows, (all) => {
    const byCase = new Map(all.map((row) => [row.caseId, row]));
    return (caseId: number): AskedRow =>
      byCase.get(caseId) ?? { caseId, needed: 1, skippedAt: null, hasSecondReader: false };
  });
}
