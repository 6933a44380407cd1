import { digestOf } from "@/lib/common/digest";
import { conflict } from "@/lib/common/problem";
import { missingExample, systemPrompt, userPrompt } from "@/lib/rules/runner/judge-prompt";
import { judgeError, replySchema, toJudgement } from "@/lib/rules/runner/judge-reply";
import type { Subject } from "@/lib/rules/runner/judgement";
import type { JudgeMethod } from "@/lib/schemas/method";
import type { NewRubric } from "@/lib/schemas/rubric";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { readRubric, rubricsInForce } from "@/lib/server/evidence/rubrics/find-rubrics";
import { findExamples } from "@/lib/server/evidence/rubrics/rubric-examples";
import type { Tx } from "@/lib/server/platform/db";
import { askModel } from "@/lib/server/work/endpoints/ask-model";
import type { Caller } from "@/lib/server/work/endpoints/call-endpoint";
import { loadModel } from "@/lib/server/work/endpoints/load-model";
import type { Runnable } from "./find-runnable";
import { ownExamples } from "./judge-examples";
import { readSubjects } from "./read-subjects";

/** The endpoint, model, rubric and system prompt of a stored judge. It throws a problem if one of them is gone. */
export async function loadJudge(
  db: Tx,
  task: Task,
  { endpointId, configDigest }: Pick<Runnable, "endpointId" | "configDigest">,
  method: JudgeMethod,
) {
  const { endpoint, model } = await loadModel(db, endpointId, method);
  const rubric = method.rubric && (await pinnedRubric(db, task, method.rubric));
  const examples = [
    ...(rubric ? await promptExamples(db, task, rubric) : []),
    ...(await ownExamples(db, task, method)),
  ];
  // The request is part of a version, and format 1 had a score's range in its schema.
  const withBounds = configDigest === digestOf([method, 1]);
  return { endpoint, model, method, rubric, withBounds, system: systemPrompt(method.prompt, rubric, examples) };
}

/** It throws a problem if one has been erased: with fewer examples it would be another judge under the same version. */
export async function promptExamples(db: Tx, task: Task, rubric: NewRubric) {
  const caseIds = await findExamples(db, task, rubric);
  const subjects = await readSubjects(db, caseIds);
  return (rubric.examples ?? []).map((example, at) => {
    const subject = subjects.get(caseIds[at]!);
    if (!subject) throw conflict("example_erased", missingExample(rubric.ref, example.case));
    return { ...example, subject };
  });
}

/** A judge keeps the rubric that it was written for, as long as verdicts are still derived from the same criteria. */
async function pinnedRubric(db: Tx, task: Task, pin: NonNullable<JudgeMethod["rubric"]>) {
  const pinned = await readRubric(db, await db.orm.rubric.findFirstOrThrow({ where: { taskId: task.id, ...pin } }));
  const inForce = (await rubricsInForce(db, task)).get(pin.ref)!;
  const shape = ({ criteria }: NewRubric) => JSON.stringify(criteria.map(({ id, required }) => [id, required]).sort());
  if (shape(pinned) === shape(inForce)) return pinned;
  throw conflict(
    "old_rubric",
    `The criteria of ${pin.ref} have changed since this judge was written. Make a new version of it.`,
  );
}

export type LoadedJudge = Awaited<ReturnType<typeof loadJudge>>;

/** Puts one case to a judge. `judgement` is null where the failure is not this case's: `answer.reason` then says why. */
export async function judgeSubject(judge: LoadedJudge, subject: Subject, caller: Omit<Caller, "endpoint">) {
  const { endpoint, model, method, rubric, system, withBounds } = judge;
  const { maxTokens, temperature, reasoningEffort } = method;
  const question = { model, system, user: userPrompt(subject, rubric), schema: replySchema(rubric), withBounds };
  const answer = await askModel({ ...caller, endpoint }, { ...question, maxTokens, temperature, reasoningEffort });
  const paid = { costUsd: answer.costUsd, latencyMs: answer.latencyMs };
  if (answer.kind === "answer")
    return { answer, judgement: { ...toJudgement(answer.value, rubric, subject), ...paid } };
  return { answer, judgement: answer.kind === "fault" ? { ...judgeError(answer.reason), ...paid } : null };
}
