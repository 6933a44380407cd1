import { conflict } from "@/lib/common/problem";
import type { ImprovementProgress } from "@/lib/schemas/workbench";
import { lastCaseId } from "@/lib/server/evidence/cases/stored-cases";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { Failure } from "@/lib/server/work/endpoints/refusals";
import type { Runnable } from "@/lib/server/work/runner/find-runnable";
import { judgeSubject, loadJudge } from "@/lib/server/work/runner/llm-judge";
import { nextAttempt, type Pending } from "@/lib/server/work/runner/pending-cases";
import { readSubjects } from "@/lib/server/work/runner/read-subjects";
import { storeJudgements, type Judged } from "@/lib/server/work/runner/store-judgements";
import { sum } from "@/lib/stats";
import { countCost, endedBy, improvableMethod, showProgress, type Step } from "./improvement-step";

/** One job judges this many cases, or twice as many as the endpoint takes at once if that is more. */
const CASES_A_STEP = 20;

/** Judges the next of these cases that a draft has no verdict on. It gives false if none was left. */
export async function judgeDueCases(
  step: Step,
  draft: Runnable,
  caseIds: number[],
  stage: ImprovementProgress["stage"],
): Promise<boolean> {
  const { db, task, now, caller } = step;
  const due = await db.query<Pending[]>`
    SELECT * FROM (SELECT page.id, page.external_id AS "externalId", page.scenario IS NOT NULL AS "isTrial", 0 AS bytes,
        ${nextAttempt(task, draft, now)} AS attempt
      FROM cases page WHERE page.id = ANY(${arrayOf(caseIds, "int")})) due
    WHERE attempt IS NOT NULL ORDER BY attempt, id`;
  if (!due.length) return false;
  await showProgress(step, { stage, done: caseIds.length - due.length, total: caseIds.length });

  const judge = await loadJudge(db, task, draft, improvableMethod(task, draft));
  const batch = due.slice(0, Math.max(CASES_A_STEP, 2 * judge.endpoint.concurrency));
  const subjects = await readSubjects(
    db,
    batch.map(({ id }) => id),
  );
  const judged: Judged[] = [];
  const failures: Failure[] = [];
  const trouble = new AbortController();
  const halt = AbortSignal.any([trouble.signal, caller.halt!]);
  await Promise.all(
    batch.map(async (pending) => {
      const subject = subjects.get(pending.id);
      if (!subject) return;
      const { answer, judgement } = await judgeSubject(judge, subject, { ...caller, halt });
      await countCost(step, answer.costUsd);
      if (judgement) judged.push({ ...pending, judgement, at: now });
      else if (answer.kind !== "answer") failures.push(answer);
      if (answer.kind === "trouble") trouble.abort();
    }),
  );
  await db.transaction(async (tx) => {
    await storeJudgements(tx, task, draft, judged, now);
    await countAsRun(tx, step, draft, judged);
  });

  const failure = failures.find(({ kind }) => kind !== "aborted");
  if (failure) throw endedBy(step, failure);
  const errors = judged.filter((it) => it.attempt === 1 && it.judgement.verdict === "error");
  if (errors.length >= CASES_A_STEP && errors.length === batch.length)
    throw conflict("no_answer", `${errors.length} calls in a row failed. The last: ${errors.at(-1)!.judgement.reason}`);
  return true;
}

/** A draft that was only ever tried here still gets a run, which its page shows and whose verdicts registering keeps. */
async function countAsRun(tx: Tx, { task, improvement: { createdAt }, now }: Step, draft: Runnable, judged: Judged[]) {
  if (!draft.run) {
    const run = { runnableId: draft.id, over: "gold", status: "done", total: 0, createdAt };
    await tx.orm.run.create({ data: { ...run, lastCaseId: await lastCaseId(tx, task.id) } });
  }
  const cases = { increment: judged.length };
  await tx.orm.run.updateMany({
    where: { runnableId: draft.id, createdAt, status: "done" },
    data: {
      total: cases,
      done: cases,
      errors: { increment: judged.filter((it) => it.judgement.verdict === "error").length },
      costUsd: { increment: sum(judged, (it) => it.judgement.costUsd ?? 0) },
      finishedAt: now,
    },
  });
}
