import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict } from "@/lib/common/problem";
import type { Judgement } from "@/lib/rules/runner/judgement";
import { toVerdictValue, type Outcome } from "@/lib/schemas/ingest";
import { storedString } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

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

/** A judge's verdict on each of these cases: the one that counts, or else its last error. The cost is of every attempt. */
export async function readStageVerdicts(db: Tx, evaluatorId: number, caseIds: number[]) {
  const rows = await db.query<Row[]>`
    SELECT wanted.id, v.verdict::text, v.score, v.spent AS "costUsd", v.latency_ms AS "latencyMs",
      (SELECT reason FROM verdict_texts WHERE (case_id, evaluator_id, attempt) = (wanted.id, ${evaluatorId}::int, v.attempt))
    FROM unnest(${arrayOf(caseIds, "int")}) AS wanted(id), LATERAL (
      SELECT *, sum(cost_usd) OVER () AS spent FROM verdicts WHERE case_id = wanted.id AND evaluator_id = ${evaluatorId}
      ORDER BY counted DESC, attempt DESC LIMIT 1) v`;
  return new Map<number, Judgement>(
    rows.map(({ id, verdict, reason, ...rest }) => [
      id,
      { ...rest, verdict: toVerdictValue(verdict), reason: storedString(reason) },
    ]),
  );
}
