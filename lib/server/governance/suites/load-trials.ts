import { z } from "zod";
import { fromStoredText } from "@/lib/common/json";
import type { TrialCase } from "@/lib/rules/release/trials";
import type { Outcome } from "@/lib/schemas/ingest";
import type { NewSuite } from "@/lib/schemas/suite";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const PAGE = 500;

/** What a trial may report of itself in its metadata, which can be any JSON. */
const reportedSchema = z.object({ costUsd: z.unknown().optional(), latencyMs: z.unknown().optional() });

type Attempt = {
  evaluatorId: number;
  outcome: Outcome;
  counted: boolean;
  costUsd: number | null;
  latencyMs: number | null;
};
type Row = Pick<TrialCase, "id" | "scenario" | "trial"> & {
  attempts: Attempt[] | null;
  gold: { property: string; state: string }[] | null;
  metadata: string | null;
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
      SELECT c.external_id AS id, c.scenario, c.trial,
        (SELECT json_agg(json_build_object('evaluatorId', evaluator_id, 'outcome', verdict, 'counted', counted,
           'costUsd', cost_usd, 'latencyMs', latency_ms))
         FROM verdicts WHERE case_id = c.id AND evaluator_id = ANY(${arrayOf(
           evaluators.map(({ id }) => id),
           "int",
         )})) AS attempts,
        (SELECT json_agg(json_build_object('property', property, 'state', state)) FROM gold WHERE case_id = c.id) AS gold,
        (SELECT metadata FROM case_texts WHERE case_id = c.id AND ${suite.budgets !== undefined}) AS metadata
      FROM cases c WHERE c.id = ANY(${arrayOf(ids.slice(at, at + PAGE), "int")}) ORDER BY c.id`;
    trials.push(...rows.map((row) => toTrial(row, evaluators)));
  }
  return trials;
}

function toTrial(row: Row, evaluators: TaskEvaluator[]): TrialCase {
  const verdicts: TrialCase["verdicts"] = new Map();
  for (const evaluator of evaluators) {
    const verdict = verdictOf(row, evaluator);
    if (verdict === "pass" || verdict === "fail") verdicts.set(evaluator.key, verdict);
  }
  const metadata = reportedSchema.safeParse(fromStoredText(row.metadata)).data;
  const total = (field: "costUsd" | "latencyMs") => {
    const parts = [metadata?.[field], ...(row.attempts ?? []).map((it) => it[field])];
    const known = parts.filter((part): part is number => typeof part === "number" && part >= 0);
    return known.length ? known.reduce((sum, part) => sum + part) : null;
  };
  return {
    id: row.id,
    scenario: row.scenario,
    trial: row.trial,
    verdicts,
    costUsd: total("costUsd"),
    latencyMs: total("latencyMs"),
  };
}

/** Any failure of an exact check counts. A judge's first answer does, since that is what its calibration measures. */
function verdictOf({ attempts, gold }: Row, { id, technique, property }: TaskEvaluator) {
  if (technique === "human") return gold?.find((it) => it.property === property)?.state;
  const own = attempts?.filter(({ evaluatorId }) => evaluatorId === id) ?? [];
  if (technique === "deterministic" && own.some(({ outcome }) => outcome === "fail")) return "fail";
  return own.find(({ counted }) => counted)?.outcome;
}
