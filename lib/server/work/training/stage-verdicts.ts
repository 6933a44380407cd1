import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict } from "@/lib/common/problem";
import { cutScore } from "@/lib/rules/runner/cut-score";
import { scorerOf } from "@/lib/rules/runner/derived-judges";
import type { Judgement } from "@/lib/rules/runner/judgement";
import { toOutcome, toVerdictValue, type Outcome } from "@/lib/schemas/ingest";
import { storedString } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { findDerived } from "./find-derived";

/** A teacher, or a stage of a cascade. It throws a problem if that judge has left the declaration. */
export function findStage(task: Task, key: string) {
  const stage = task.evaluators.find((it) => it.key === key);
  if (stage) return stage;
  throw conflict(
    "unknown_evaluator",
    `${evaluatorName(key)} is no longer an evaluator of ${task.name}. Make a new version without it.`,
  );
}

type Row = Pick<Judgement, "score" | "costUsd" | "latencyMs"> & { id: number; verdict: Outcome; reason: string | null };

/** A judge's verdict on each of these cases: the one that counts, or else its last error. The cost is of all attempts up to it. */
export async function readStageVerdicts(db: Tx, evaluatorId: number, caseIds: number[]) {
  const rows = await db.query<Row[]>`
    SELECT wanted.id, v.verdict::text, v.score, v.spent AS "costUsd", v.latency_ms AS "latencyMs",
      (SELECT reason FROM verdict_texts WHERE (case_id, evaluator_id, attempt) = (wanted.id, ${evaluatorId}::int, v.attempt))
    FROM unnest(${arrayOf(caseIds, "int")}) AS wanted(id), LATERAL (
      SELECT *, sum(cost_usd) OVER (ORDER BY attempt) AS spent FROM verdicts WHERE case_id = wanted.id AND evaluator_id = ${evaluatorId}
      ORDER BY counted DESC, attempt DESC LIMIT 1) v`;
  return new Map<number, Judgement>(
    rows.map(({ id, verdict, reason, ...rest }) => [
      id,
      { ...rest, verdict: toVerdictValue(verdict), reason: storedString(reason) },
    ]),
  );
}

/**
 * The second stage of a cascade. `judge` is the one that is asked and paid: for a threshold version, the one whose scores
 * it cuts.
 */
export async function openSecondStage(db: Tx, task: Task, key: string) {
  findStage(task, key);
  const derived = await findDerived(db, task);
  const [method, judge] = [derived.get(key), findStage(task, scorerOf(derived, key))];
  async function read(tx: Tx, caseIds: number[]) {
    const verdicts = await readStageVerdicts(tx, judge.id, caseIds);
    if (method?.kind !== "threshold") return verdicts;
    for (const [id, { verdict, score = null, costUsd, latencyMs }] of verdicts)
      verdicts.set(id, { ...cutScore(method, { outcome: toOutcome(verdict), score }), costUsd, latencyMs });
    return verdicts;
  }
  return { judge, read };
}
