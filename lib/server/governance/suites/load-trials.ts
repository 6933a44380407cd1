import { isJudge } from "@/lib/rules/evaluators";
import type { TrialCase } from "@/lib/rules/release/trials";
import type { Outcome } from "@/lib/schemas/ingest";
import type { NewSuite } from "@/lib/schemas/suite";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const PAGE = 500;

type Attempt = { evaluatorId: number; outcome: Outcome; counted: boolean };
type Row = Omit<TrialCase, "verdicts" | "alarms"> & {
  attempts: Attempt[] | null;
  gold: { property: string; state: string }[] | null;
};

const ofSuite = (task: Task, { scenarios }: NewSuite) =>
  Prisma.sql`task_id = ${task.id} AND scenario = ANY(${arrayOf(
    scenarios.map(({ id }) => id),
    "text",
  )})`;

/** The workers that have sent trials for a suite. The one whose trials began last comes first. */
export async function workersOf(db: Tx, task: Task, suite: NewSuite) {
  const rows = await db.query<{ worker: string | null }[]>`
    SELECT worker FROM cases WHERE ${ofSuite(task, suite)} GROUP BY worker ORDER BY min(id) DESC`;
  return rows.map(({ worker }) => worker);
}

/** Every case that a worker sent for a suite's scenarios, with what the suite's evaluators made of it. */
export async function loadTrials(db: Tx, task: Task, suite: NewSuite, worker: string | null): Promise<TrialCase[]> {
  const evaluators = task.evaluators.filter(({ key }) => suite.evaluators.includes(key));
  const [{ ids }] = await db.query<[{ ids: number[] }]>`
    SELECT ARRAY(SELECT id FROM cases WHERE ${ofSuite(task, suite)}
      AND ${worker === null ? Prisma.sql`worker IS NULL` : Prisma.sql`worker = ${worker}`} ORDER BY id + 0) AS ids`;
  const trials: TrialCase[] = [];
  for (let at = 0; at < ids.length; at += PAGE) {
    const rows = await db.query<Row[]>`
      SELECT c.external_id AS id, c.scenario, c.trial, c.cost_usd AS "costUsd", c.latency_ms AS "latencyMs",
        (SELECT json_agg(json_build_object('evaluatorId', evaluator_id, 'outcome', verdict, 'counted', counted))
         FROM verdicts WHERE case_id = c.id AND evaluator_id = ANY(${arrayOf(
           evaluators.map(({ id }) => id),
           "int",
         )})) AS attempts,
        (SELECT json_agg(json_build_object('property', property, 'state', state)) FROM gold WHERE case_id = c.id) AS gold
      FROM cases c WHERE c.id = ANY(${arrayOf(ids.slice(at, at + PAGE), "int")}) ORDER BY c.id`;
    trials.push(...rows.map((row) => toTrial(row, evaluators)));
  }
  return trials;
}

const isDecided = (verdict: string | undefined) => verdict === "pass" || verdict === "fail";

/** Gold is a human evaluator's verdict, and stands in place of a judge's. It never does for an exact check. */
function toTrial({ attempts, gold, ...row }: Row, evaluators: TaskEvaluator[]): TrialCase {
  const trial: TrialCase = { ...row, verdicts: new Map(), alarms: new Map() };
  for (const evaluator of evaluators) {
    const { key, property, technique } = evaluator;
    const own = verdictOf(attempts ?? [], evaluator);
    const people = technique === "deterministic" ? undefined : gold?.find((it) => it.property === property)?.state;
    const verdict = isDecided(people) ? people : own;
    if (isDecided(verdict)) trial.verdicts.set(key, verdict);
    if (own === "fail" && isJudge(evaluator))
      trial.alarms.set(key, people === "pass" ? "cleared" : people === "fail" ? "confirmed" : "unchecked");
  }
  return trial;
}

/** Any failure of an exact check counts. A judge's first answer does, since that is what its calibration measures. */
function verdictOf(attempts: Attempt[], { id, technique }: TaskEvaluator) {
  const own = attempts.filter(({ evaluatorId }) => evaluatorId === id);
  if (technique === "deterministic" && own.some(({ outcome }) => outcome === "fail")) return "fail";
  return own.find(({ counted }) => counted)?.outcome;
}
