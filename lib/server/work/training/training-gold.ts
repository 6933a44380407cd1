import { chunks } from "@/lib/common/collections";
import { workingGold } from "@/lib/rules/calibration/calibrate";
import { isHeldOut } from "@/lib/rules/calibration/holdout";
import { isEnoughToTrain, MIN_EACH } from "@/lib/rules/runner/training";
import { SUGGESTED_HOLDOUT_SHARE } from "@/lib/schemas/policy";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { groupsOfCases } from "@/lib/server/evidence/holdout/case-groups";
import { isSealed } from "@/lib/server/evidence/holdout/seals";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { largest } from "@/lib/stats";

/** Past this many labels, training reads those of the newest cases. */
const MAX_LABELS = 200_000;
const PAGE = 5_000;

/** `weight` is what its label counts for in a rate. */
export type TrainingCase = { id: number; pass: boolean; group: string; weight?: number };

/** The task's own share of held-out groups if their sealed labels are enough for a status, and otherwise at least 40%. */
export async function shareToLeaveOut(db: Tx, task: Task, property: string) {
  const { holdoutShare, minLabels } = task.state.policy;
  const [{ passes, fails }] = await db.query<[{ passes: number; fails: number }]>`
    SELECT count(*) FILTER (WHERE state = 'pass')::int AS passes, count(*) FILTER (WHERE state = 'fail')::int AS fails
    FROM gold g WHERE task_id = ${task.id} AND property = ${property}
      AND ${isSealed(Prisma.sql`g.case_id`, Prisma.sql`g.property`)}
      AND EXISTS (SELECT FROM draws WHERE case_id = g.case_id)`;
  const isEnough = Math.min(passes, fails) >= Math.max(MIN_EACH, minLabels);
  return isEnough ? holdoutShare : Math.max(holdoutShare, SUGGESTED_HOLDOUT_SHARE);
}

/** Those of these cases whose group is not left out, each with its group. */
export async function notLeftOut<Row extends { id: number }>(db: Tx, task: Task, rows: Row[], share: number) {
  const kept: (Row & { group: string })[] = [];
  for (const page of chunks(rows, PAGE)) {
    const ids = page.map(({ id }) => id);
    const groups = await groupsOfCases(db, task, ids);
    for (const row of page) {
      const group = groups.get(row.id);
      if (group !== undefined && !isHeldOut(task, group, share)) kept.push({ ...row, group });
    }
  }
  return kept;
}

/** The gold that a classifier or a cascade may be built from, in the order of the cases. */
export async function readTrainingGold(db: Tx, task: Task, property: string) {
  const leftOutShare = await shareToLeaveOut(db, task, property);
  const working = await db.query<{ id: number; pass: boolean; class: string | null; hasText: boolean }[]>`
    SELECT case_id AS id, state = 'pass' AS pass, (SELECT class FROM cases WHERE id = g.case_id) AS class,
      EXISTS (SELECT FROM case_texts WHERE case_id = g.case_id) AS "hasText"
    FROM working_gold g WHERE task_id = ${task.id} AND property = ${property} AND state IN ('pass', 'fail')
    ORDER BY case_id DESC LIMIT ${MAX_LABELS}`;
  const cases = await notLeftOut(db, task, working.reverse(), leftOutShare);
  const sealed = await db.orm.seal.count({ where: { taskId: task.id, property, unsealedAt: null } });
  return { cases, leftOut: working.length - cases.length, leftOutShare, sealed };
}

/**
 * Weighs each label as calibration does, by the cases that it stands for, so that a hand-picked one weighs nothing. If
 * that leaves too few, they all count alike, and `handpicked` is set.
 */
export async function weighLabels<Row extends TrainingCase>(db: Tx, task: Task, property: string, rows: Row[]) {
  const { strata, cases } = workingGold(await loadCalibrationData(db, task, property)).overall;
  const standsFor = new Map<number, number>();
  for (const { caseId, sampleId, stratum } of cases) {
    const { size, labelled } = strata.get(sampleId)![stratum]!;
    standsFor.set(caseId, size / labelled);
  }
  const sampled = rows.filter(({ id }) => standsFor.has(id));
  if (!isEnoughToTrain(sampled)) return { weighed: rows, handpicked: true };
  const most = largest(sampled, ({ id }) => standsFor.get(id)!);
  return { weighed: rows.map((it) => ({ ...it, weight: (standsFor.get(it.id) ?? 0) / most })), handpicked: undefined };
}
