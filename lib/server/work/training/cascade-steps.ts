import { cascadesBefore, scorerOf } from "@/lib/rules/runner/derived-judges";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { unnest } from "@/lib/server/platform/db/unnest";
import { findDerived } from "./find-derived";

/** The share passed on is that of this many of a cascade's newest cases. */
const RECENT_CASES = 500;

export type CascadeStep = { caseId: number; passedOn: boolean; waitsFor: number | null };

/** Call it after the cascade's verdicts are stored. A case that has one which counts waits for nothing. */
export async function saveSteps(tx: Tx, runnableId: number, evaluatorId: number | null, steps: CascadeStep[]) {
  const rows = unnest(steps, {
    case_id: ["int", (it) => it.caseId],
    passed_on: ["bool", (it) => it.passedOn],
    waits_for: ["int", (it) => it.waitsFor],
  });
  await tx.execute`
    INSERT INTO cascade_steps (runnable_id, case_id, passed_on, waits_for)
    SELECT ${runnableId}::int, case_id, passed_on, waits_for FROM ${rows}
    WHERE waits_for IS NULL OR NOT EXISTS (
      SELECT FROM verdicts WHERE case_id = t.case_id AND evaluator_id = ${evaluatorId}::int AND counted OFFSET 0)
    ON CONFLICT (runnable_id, case_id) DO UPDATE SET passed_on = excluded.passed_on, waits_for = excluded.waits_for`;
}

/** The cases on which a cascade waits for a judge that has yet to try them, as a query for their rows' `id`. */
export const casesWaitingFor = (evaluatorId: number) => Prisma.sql`
  SELECT case_id AS id FROM cascade_steps s WHERE waits_for = ${evaluatorId}
    AND EXISTS (SELECT FROM case_texts WHERE case_id = s.case_id)
    AND NOT EXISTS (SELECT FROM verdicts WHERE case_id = s.case_id AND evaluator_id = ${evaluatorId})`;

/**
 * Whether a running cascade decides which cases this judge needs to see. It must still see them all while it blocks, or
 * while a threshold version of it does.
 */
export async function standsBehindCascade(db: Tx, task: Task, { key }: TaskEvaluator) {
  const derived = await findDerived(db, task);
  const cascades = cascadesBefore(derived, key);
  const blocks = task.evaluators.some((it) => it.authority === "blocking" && scorerOf(derived, it.key) === key);
  if (blocks || !cascades.length) return false;
  return (await db.orm.runnable.count({ where: { taskId: task.id, key: { in: cascades }, paused: false } })) > 0;
}

/** How many of the newest cases that came since it was registered a cascade passed on. */
export async function countPassedOn(db: Tx, runnableId: number, { registeredAt }: TaskEvaluator) {
  const [counts] = await db.query<[{ cases: number; passedOn: number }]>`
    SELECT count(*)::int AS cases, count(*) FILTER (WHERE passed_on)::int AS "passedOn"
    FROM (SELECT * FROM cascade_steps WHERE runnable_id = ${runnableId} AND (passed_on OR waits_for IS NULL)
      ORDER BY case_id DESC LIMIT ${RECENT_CASES}) s
    WHERE (SELECT received_at FROM cases WHERE id = s.case_id) > ${registeredAt}`;
  return counts;
}

/** For each cascade that has met this case, by key, the key of the stage that its verdict comes from. */
export async function decidingStages(db: Tx, caseId: number) {
  const rows = await db.query<{ key: string; stage: string }[]>`
    SELECT r.key, r.method ->> CASE WHEN s.passed_on THEN 'then' ELSE 'first' END AS stage
    FROM cascade_steps s JOIN runnables r ON r.id = s.runnable_id WHERE s.case_id = ${caseId}`;
  return new Map(rows.map(({ key, stage }) => [key, stage]));
}
