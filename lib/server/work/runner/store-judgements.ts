import { stringifyJson } from "@/lib/common/json";
import type { Judgement } from "@/lib/rules/runner/judgement";
import { toOutcome } from "@/lib/schemas/ingest";
import { judgementSchema } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { writeBatch } from "@/lib/server/evidence/ingest/write-batch";
import type { Tx } from "@/lib/server/platform/db";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { arrayOf, insertRows, unnest } from "@/lib/server/platform/db/unnest";
import type { Runnable } from "./find-runnable";
import { attemptsOf, type Pending } from "./pending-cases";

export type Judged = Pending & { judgement: Judgement; at: Date };

/** Writes judgements as verdicts. Those of a draft go to tables of their own, which no dashboard reads. */
export async function storeJudgements(tx: Tx, task: Task, runnable: Runnable, all: Judged[], now: Date) {
  if (!all.length) return;
  await lockIngest(tx, task.name);
  // While a case was being judged, its text may have been erased, or someone else may have sent this very attempt.
  const due = await tx.query<{ id: number }[]>`
    SELECT t.id FROM ${unnest(all, { id: ["int", (it) => it.id], attempt: ["int", (it) => it.attempt] })}
    WHERE EXISTS (SELECT FROM case_texts WHERE case_id = t.id OFFSET 0)
      AND NOT EXISTS (${attemptsOf(runnable)} AND case_id = t.id AND attempt = t.attempt OFFSET 0)`;
  const ids = new Set(due.map(({ id }) => id));
  const judged = all.filter(({ id }) => ids.has(id));
  if (!runnable.declared) return storeDrafts(tx, runnable.id, judged, now);
  const { key: evaluator, configDigest } = runnable;
  const verdicts = judged.map(({ externalId, attempt, judgement, at }) => ({
    ...judgement,
    case: externalId,
    evaluator,
    attempt,
    at,
    configDigest,
  }));
  await writeBatch(tx, task, { verdicts }, now);
}

async function storeDrafts(tx: Tx, runnableId: number, judged: Judged[], now: Date) {
  const key = {
    runnable_id: ["int", () => runnableId],
    case_id: ["int", (it) => it.id],
    attempt: ["int", (it) => it.attempt],
  } satisfies Parameters<typeof insertRows<Judged>>[2];
  await tx.execute(
    insertRows("draft_verdicts", judged, {
      ...key,
      verdict: ['"VerdictValue"', (it) => toOutcome(it.judgement.verdict)],
      cost_usd: ["float8", (it) => it.judgement.costUsd],
      latency_ms: ["float8", (it) => it.judgement.latencyMs],
      received_at: ["timestamptz", () => now],
    }),
  );
  await tx.execute(
    insertRows("draft_verdict_texts", judged, { ...key, judgement: ["text", (it) => stringifyJson(it.judgement)] }),
  );
}

/** Not `fromStoredText`, which would make a bigint of a very large score. */
export const parseJudgement = (stored: string) => judgementSchema.parse(JSON.parse(stored));

/** What a runnable made of these cases while it was a draft, errors aside. Its method was the same, so they stand. */
export async function draftJudgements(db: Tx, runnableId: number, caseIds: number[]) {
  const rows = await db.query<{ id: number; judgement: string; at: Date }[]>`
    SELECT case_id AS id, judgement, received_at AS at
    FROM draft_verdicts JOIN draft_verdict_texts USING (runnable_id, case_id, attempt)
    WHERE runnable_id = ${runnableId} AND case_id = ANY(${arrayOf(caseIds, "int")}) AND verdict <> 'error'`;
  return new Map(rows.map(({ id, judgement, at }) => [id, { judgement: parseJudgement(judgement), at }]));
}
