import type { Task } from "@/lib/server/core/tasks/find-task";
import { readSubjects } from "./read-subjects";
import type { Tx } from "@/lib/server/platform/db";
import { lockIngest } from "@/lib/server/platform/db/locks";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { Runnable } from "./find-runnable";
import type { Evaluation } from "./method-handler";
import { nextAttempt, type Pending } from "./pending-cases";
import { storeJudgements, type Judged } from "./store-judgements";

type Work = { task: Task; runnable: Runnable; evaluation: Evaluation; now: Date };

/**
 * Judges those of these cases that are due a verdict, inside the caller's transaction, by a method that calls nothing.
 * It holds the task's lock, so no verdict that it would wait for can arrive between its look and its record.
 */
export async function judgeAtOnce(tx: Tx, { task, runnable, evaluation, now }: Work, caseIds: number[]) {
  await lockIngest(tx, task.name);
  const rows = await tx.query<(Pending | { attempt: null })[]>`
    SELECT page.id, external_id AS "externalId", scenario IS NOT NULL AS "isTrial", 0 AS bytes,
      ${nextAttempt(task, runnable, new Date(now.getTime() + 1))} AS attempt
    FROM cases page WHERE page.id = ANY(${arrayOf(caseIds, "int")})`;
  const due = rows.filter((row): row is Pending => row.attempt !== null);
  const ids = due.map(({ id }) => id);
  const subjects = await readSubjects(tx, ids);
  await evaluation.load?.(tx, ids);
  const judged: Judged[] = [];
  for (const pending of due) {
    const subject = subjects.get(pending.id);
    const judgement = subject && (await evaluation.judge(subject, pending.id));
    if (!judgement || judgement === "later") continue;
    // The same error again is no new attempt.
    if (pending.attempt === 1 || judgement.verdict !== "error") judged.push({ ...pending, judgement, at: now });
  }
  await storeJudgements(tx, task, runnable, judged, now);
  await evaluation.save?.(tx);
}
