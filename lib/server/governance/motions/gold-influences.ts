import type { Influences } from "@/lib/schemas/motion-evidence";
import { findEvaluator } from "@/lib/server/core/tasks/find-task";
import { Prisma } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { Gathered, TaskReader } from "./gathered";

/** The rulings among a motion's labels that no independent owner weighed one by one. */
export async function countRulings({ db }: TaskReader, labelIds: number[]): Promise<Influences["rulings"]> {
  const [rulings] = await db.query<[{ own: number; majority: number }]>`
    SELECT count(*) FILTER (WHERE self_ruled)::int AS own, count(*) FILTER (WHERE by_majority)::int AS majority
    FROM labels WHERE id = ANY(${arrayOf(labelIds, "int")}) AND adjudication`;
  return rulings;
}

/**
 * The challenged cases behind a motion, and how their gold has changed. A judge gains where gold that it contradicted is
 * gone, or where new gold agrees with it; a worker, likewise, with a pass. An open dispute is no change yet.
 */
export async function countChallenges(
  { db, task }: TaskReader,
  { facts, gold = [] }: Gathered,
): Promise<Influences["challenges"]> {
  const wanted =
    "candidate" in facts
      ? Prisma.sql`(SELECT verdict::text FROM verdicts WHERE case_id = c.case_id AND counted AND verdict <> 'abstained'
          AND evaluator_id = ${findEvaluator(task, facts.candidate.key).id})`
      : Prisma.sql`'pass'`;
  const score = (state: Prisma.Sql) => Prisma.sql`
    CASE WHEN ${state} = 'ambiguous' THEN 0 WHEN ${state} = ${wanted} THEN 1 WHEN ${state} <> ${wanted} THEN -1 END`;
  const rows = await db.query<{ caseId: number; property: string; gain: number | null }[]>`
    SELECT c.case_id AS "caseId", c.property, CASE WHEN g.state IN ('pass', 'fail', 'ambiguous')
      THEN ${score(Prisma.sql`g.state`)} - ${score(Prisma.sql`c.gold_before`)} END AS gain
    FROM challenges c JOIN gold g USING (case_id, property) WHERE c.task_id = ${task.id}`;
  const cited = new Set(
    rows.length ? gold.flatMap((it) => it.cases.map(({ caseId }) => `${caseId} ${it.property}`)) : [],
  );
  const gains = rows.filter((it) => cited.has(`${it.caseId} ${it.property}`)).map(({ gain }) => gain ?? 0);
  return {
    cases: gains.length,
    inFavour: gains.filter((gain) => gain > 0).length,
    against: gains.filter((gain) => gain < 0).length,
  };
}
