import { groupBy } from "@/lib/common/collections";
import { givesGroundTruth } from "@/lib/rules/evaluators";
import { goldOf } from "@/lib/rules/gold";
import { emit } from "@/lib/server/core/events/events";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { markDrawsChanged, stampDraws, incrementGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { pipeline, PREPARED, Prisma, queryStatement, type Tx } from "@/lib/server/platform/db";
import { arrayOf, insertRows } from "@/lib/server/platform/db/unnest";
import { settleDisagreement } from "./disagreement";

type Row = {
  id: number;
  caseId: number;
  verdict: string;
  adjudication: boolean;
  evaluatorId: number;
  importId: string | null;
  createdAt: Date;
  needed: number | null;
};

/** The labels that count on these cases, oldest first, each with how many its case needs. */
export function selectLiveLabels(property: string, caseIds: number[]) {
  return queryStatement<Row[]>`
    ${PREPARED} SELECT l.id, l.case_id AS "caseId", l.verdict, l.adjudication, l.evaluator_id AS "evaluatorId", l.import_id AS "importId",
      l.created_at AS "createdAt",
      (SELECT needed FROM queue_items q WHERE q.case_id = l.case_id AND q.property = l.property) AS needed
    FROM unnest(${arrayOf([...new Set(caseIds)], "int")}) AS wanted(id),
      LATERAL (SELECT * FROM live_labels WHERE case_id = wanted.id AND property = ${property} OFFSET 0) l
    ORDER BY l.id`;
}

/** Brings the gold and the queue items of these cases in line with their labels. Call it after any change to those. */
export async function settleGold(tx: Tx, task: Task, property: string, caseIds: number[]) {
  // Every labeller of the task waits from here, so the round trips that follow are as few as they can be.
  const [revision, rows] = await pipeline(tx, [incrementGoldRevision(task.id), selectLiveLabels(property, caseIds)]);
  const ids = arrayOf(caseIds, "int");
  const groundTruthIds = await groundTruthEvaluators(tx, task, rows);
  const settled = [...groupBy(rows, (row) => row.caseId)].flatMap(([caseId, live]) => {
    const gold = goldOf(live, live[0]!.needed ?? 1);
    return gold ? { ...gold, caseId, live } : [];
  });

  const insert = insertRows("gold", settled, {
    case_id: ["int", (it) => it.caseId],
    property: ["text", () => property],
    task_id: ["int", () => task.id],
    state: ["text", (it) => it.state],
    labels: ["int", (it) => it.labels],
    differed: ["bool", (it) => it.differed],
    ground_truth: ["bool", (it) => it.live.every(({ evaluatorId }) => groundTruthIds.has(evaluatorId))],
    labelled_at: ["timestamptz", (it) => it.live[0]!.createdAt],
    import_id: ["text", (it) => it.live[0]!.importId],
    settled_at: ["timestamptz", (it) => it.live.at(-1)!.createdAt],
  });
  const idsOf = (some: typeof settled) => some.map(({ caseId }) => caseId);
  const complete = arrayOf(idsOf(settled.filter((it) => it.complete)), "int");
  const these = Prisma.sql`case_id = ANY(${ids}) AND property = ${property}`;
  const [{ drawn, wereOverlapped }] = await tx.query<[{ drawn: boolean; wereOverlapped: number[] }]>`
    ${PREPARED} WITH written AS (${insert} ON CONFLICT (case_id, property) DO UPDATE
      SET (state, labels, differed, ground_truth, labelled_at, import_id, settled_at) = (excluded.state, excluded.labels,
        excluded.differed, excluded.ground_truth, excluded.labelled_at, excluded.import_id, excluded.settled_at)),
    unlabelled AS (DELETE FROM gold WHERE ${these} AND case_id <> ALL(${arrayOf(idsOf(settled), "int")})),
    touched AS (${stampDraws(revision, caseIds)} RETURNING 1),
    queued AS (UPDATE queue_items q SET open = case_id <> ALL(${complete}),
      raters = ARRAY(SELECT rater FROM live_labels WHERE case_id = q.case_id AND property = q.property) WHERE ${these})
    SELECT EXISTS (SELECT FROM touched) AS drawn,
      ARRAY(SELECT case_id FROM gold WHERE ${these} AND labels > 1) AS "wereOverlapped"`;
  const overlapped = [...wereOverlapped, ...idsOf(settled.filter((it) => it.labels > 1))];
  if (drawn) await markDrawsChanged(tx, task.id);
  if (overlapped.length) await settleDisagreement(tx, task.id, property, overlapped);
  await emit(tx, "gold.changed", { task, property, caseIds });
}

/**
 * The evaluators whose labels are ground truth. Labels keep that status even if a later declaration dropped their
 * evaluator.
 */
async function groundTruthEvaluators(tx: Tx, task: Task, rows: Row[]) {
  const groundTruthIds = new Set(task.evaluators.filter(givesGroundTruth).map(({ id }) => id));
  if (rows.every((row) => task.evaluators.some(({ id }) => id === row.evaluatorId))) return groundTruthIds;
  const earlier = await tx.query<{ id: number }[]>`
    SELECT DISTINCT e.id FROM declarations d, jsonb_array_elements(d.body -> 'evaluators') AS it, evaluators e
    WHERE d.task_id = ${task.id} AND e.task_id = d.task_id
      AND e.key = concat_ws(':', it ->> 'property', it ->> 'technique', it ->> 'version')
      AND it #>> '{evaluation_basis,kind}' = 'human_gold' AND it ->> 'epistemic_status' = 'ground_truth'`;
  return new Set(earlier.map(({ id }) => id));
}
