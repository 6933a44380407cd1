import { groupBy } from "@/lib/common/collections";
import { givesGroundTruth, humanEvaluator } from "@/lib/rules/evaluators";
import { goldOf } from "@/lib/rules/gold";
import { emit } from "@/lib/server/core/events/events";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { sealFirstLabels } from "@/lib/server/evidence/holdout/seals";
import { markDrawsChanged, stampDraws, incrementGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { pipeline, PREPARED, Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf, insertRows } from "@/lib/server/platform/db/unnest";
import { settleDisagreement } from "./disagreement";
import { selectAsked, selectLiveLabels, type LabelRow } from "./read-gold-inputs";

/** Brings the gold and the queue items of these cases in line with their labels and skips. Call it after any change to those. */
export async function settleGold(tx: Tx, task: Task, property: string, caseIds: number[]) {
  // Every labeller of the task waits from here, so the round trips that follow are as few as they can be.
  const [revision, rows, askedOf] = await pipeline(tx, [
    incrementGoldRevision(task.id),
    selectLiveLabels(property, caseIds),
    selectAsked(task, property, caseIds),
  ]);
  const ids = arrayOf(caseIds, "int");
  const groundTruthIds = await groundTruthEvaluators(tx, task, rows);
  const labelsOf = groupBy(rows, (row) => row.caseId);
  if (task.state.policy.holdoutShare > 0) {
    const labelIds = rows.map(({ id }) => id);
    await sealFirstLabels(tx, task, property, [...labelsOf.keys()], labelIds);
  }
  const settled = [...new Set(caseIds)].flatMap((caseId) => {
    const [live, asked] = [labelsOf.get(caseId) ?? [], askedOf(caseId)];
    const gold = goldOf(live, asked);
    return gold ? { ...gold, caseId, live, asked } : [];
  });
  // A case that was only skipped has the standing that its label would have had.
  const human = humanEvaluator(task.state.declaration, property);
  const isGroundTruth = (live: LabelRow[]) =>
    live.length ? live.every(({ evaluatorId }) => groundTruthIds.has(evaluatorId)) : !!human && givesGroundTruth(human);

  const insert = insertRows("gold", settled, {
    case_id: ["int", (it) => it.caseId],
    property: ["text", () => property],
    task_id: ["int", () => task.id],
    state: ["text", (it) => it.state],
    labels: ["int", (it) => it.labels],
    differed: ["bool", (it) => it.differed],
    ground_truth: ["bool", (it) => isGroundTruth(it.live)],
    labelled_at: ["timestamptz", (it) => it.live[0]?.createdAt ?? it.asked.skippedAt],
    import_id: ["text", (it) => it.live[0]?.importId],
    settled_at: ["timestamptz", (it) => it.live.at(-1)?.createdAt ?? it.asked.skippedAt],
    awaits_confirmation: ["bool", (it) => it.followUp === "confirmation" && it.asked.hasSecondReader],
  });
  const idsOf = (some: typeof settled) => some.map(({ caseId }) => caseId);
  const where = (test: (it: (typeof settled)[number]) => boolean) => arrayOf(idsOf(settled.filter(test)), "int");
  const these = Prisma.sql`case_id = ANY(${ids}) AND property = ${property}`;
  const [{ drawn, wereOverlapped }] = await tx.query<[{ drawn: boolean; wereOverlapped: number[] }]>`
    ${PREPARED} WITH written AS (${insert} ON CONFLICT (case_id, property) DO UPDATE
      SET (state, labels, differed, ground_truth, labelled_at, import_id, settled_at, awaits_confirmation) = (
        excluded.state, excluded.labels, excluded.differed, excluded.ground_truth, excluded.labelled_at,
        excluded.import_id, excluded.settled_at, excluded.awaits_confirmation)),
    unlabelled AS (DELETE FROM gold WHERE ${these} AND case_id <> ALL(${arrayOf(idsOf(settled), "int")})),
    touched AS (${stampDraws(revision, caseIds)} RETURNING 1),
    queued AS (UPDATE queue_items q SET open = case_id <> ALL(${where((it) => !it.open)}),
      follow_up = case_id = ANY(${where((it) => it.followUp !== null)}),
      raters = ARRAY(SELECT rater FROM live_labels WHERE case_id = q.case_id AND property = q.property
        UNION SELECT unnest(barred) FROM challenges WHERE case_id = q.case_id AND property = q.property
          AND q.case_id = ANY(${where((it) => it.followUp === "challenge")})) WHERE ${these})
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
async function groundTruthEvaluators(tx: Tx, task: Task, rows: LabelRow[]) {
  const groundTruthIds = new Set(task.evaluators.filter(givesGroundTruth).map(({ id }) => id));
  if (rows.every((row) => task.evaluators.some(({ id }) => id === row.evaluatorId))) return groundTruthIds;
  const earlier = await tx.query<{ id: number }[]>`
    SELECT DISTINCT e.id FROM declarations d, jsonb_array_elements(d.body -> 'evaluators') AS it, evaluators e
    WHERE d.task_id = ${task.id} AND e.task_id = d.task_id
      AND e.key = concat_ws(':', it ->> 'property', it ->> 'technique', it ->> 'version')
      AND it #>> '{evaluation_basis,kind}' = 'human_gold' AND it ->> 'epistemic_status' = 'ground_truth'`;
  return new Set(earlier.map(({ id }) => id));
}
