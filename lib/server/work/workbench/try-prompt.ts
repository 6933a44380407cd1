import { conflict, quote } from "@/lib/common/problem";
import { userPrompt } from "@/lib/rules/runner/judge-prompt";
import { toOutcome } from "@/lib/schemas/ingest";
import type { PromptTry, SentPrompt, TriedCase } from "@/lib/schemas/workbench";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { findCase } from "@/lib/server/evidence/cases/find-case";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { prepareJudge } from "@/lib/server/work/runner/judge-method";
import { judgeSubject, loadJudge } from "@/lib/server/work/runner/llm-judge";
import { readSubjects } from "@/lib/server/work/runner/read-subjects";

/** A judge that is stored nowhere, with the case to put to it. */
async function load({ db, task }: TaskContext, { property, method, case: id }: PromptTry) {
  const prepared = await prepareJudge(db, task, property, method);
  const { id: caseId } = await findCase(db, task, id);
  const subject = (await readSubjects(db, [caseId])).get(caseId);
  if (!subject) throw conflict("case_erased", `The text of case ${quote(id)} has been erased.`);
  const judge = await loadJudge(db, task, prepared, { ...prepared.method, examples: method.examples });
  return { judge, subject, caseId };
}

/** The two messages that a judge would be sent for a case. It costs nothing. */
export const previewPrompt = taskOperation(
  "evaluators.run",
  async (context, wanted: PromptTry): Promise<SentPrompt> => {
    const { judge, subject } = await load(context, wanted);
    return { system: judge.system, user: userPrompt(subject, judge.rubric) };
  },
);

/** Puts one case to a prompt at once. The call counts toward the endpoint's cap, and its answer is not stored. */
export const tryPrompt = taskOperation("evaluators.run", async (context, wanted: PromptTry): Promise<TriedCase> => {
  const { judge, subject, caseId } = await load(context, wanted);
  if ((await visibilityOf(context)).held.has(caseId))
    throw conflict("held_for_review", `You hold case ${quote(wanted.case)} for review. Label it or release it first.`);
  const { answer, judgement } = await judgeSubject(judge, subject, { db: context.db, now: () => context.now });
  if (!judgement) throw conflict("no_answer", "reason" in answer ? answer.reason : "The model gave no answer.");
  const { verdict, reason = null, costUsd, latencyMs } = judgement;
  return { verdict: toOutcome(verdict), reason, costUsd, latencyMs };
});
