import { stepThrough } from "@/lib/rules/runner/cascade";
import { scorerOf } from "@/lib/rules/runner/derived-judges";
import type { Judgement } from "@/lib/rules/runner/judgement";
import type { CascadeMethod } from "@/lib/schemas/method";
import type { Tx } from "@/lib/server/platform/db";
import { saveSteps, type CascadeStep } from "@/lib/server/work/training/cascade-steps";
import { findDerived } from "@/lib/server/work/training/find-derived";
import { classify, findClassifier, loadClassifier } from "@/lib/server/work/training/models";
import { findStage, openSecondStage, readStageVerdicts } from "@/lib/server/work/training/stage-verdicts";
import { queueTraining } from "@/lib/server/work/training/train-runnable";
import { demandTrained } from "@/lib/server/work/training/training-state";
import { methodFault, type Evaluation, type MethodContext, type MethodHandler } from "./method-handler";
import { QUEUED, queueEvaluator } from "./run-evaluator";
import { demandJudge, untrainedDraft } from "./trained-method";

/**
 * A cascade calls no judge. It reads its stages' verdicts, and records which one a case still waits for. That judge
 * then gives it as its own, here or from outside, so no call is paid for twice.
 */
async function openCascade(method: CascadeMethod, { db, task, runnable }: MethodContext): Promise<Evaluation> {
  demandTrained(runnable);
  const secondStage = await openSecondStage(db, task, method.then);
  const stages = { first: findStage(task, method.first), second: secondStage.judge };
  const own = await findClassifier(db, task, method.first);
  const model = own && (await loadClassifier(db, own));
  // One that needs embeddings calls outside, so it is waited for like any other judge.
  const weights = model && !model.embedding ? model.weights : null;
  const steps = new Map<number, CascadeStep>();
  let [firsts, seconds] = [new Map<number, Judgement>(), new Map<number, Judgement>()];
  let hasCosts = false;

  async function queueStages(tx: Tx, waitedFor: (number | null)[]) {
    const keys = Object.values(stages).flatMap(({ id, key }) => (waitedFor.includes(id) ? key : []));
    if (!keys.length) return;
    const where = { taskId: task.id, key: { in: keys }, status: "registered" };
    for (const stage of await tx.orm.runnable.findMany({ where, select: QUEUED })) await queueEvaluator(tx, stage);
  }

  return {
    batch: 1_000,
    async load(tx, caseIds) {
      if (!weights) firsts = await readStageVerdicts(tx, stages.first.id, caseIds);
      seconds = await secondStage.read(tx, caseIds);
      hasCosts ||= !!(await tx.orm.verdictDay.findFirst({
        where: { evaluatorId: stages.second.id, costed: { gt: 0 } },
      }));
    },
    async judge(subject, caseId) {
      const first = { key: method.first, judgement: weights ? classify(weights, subject) : firsts.get(caseId) };
      const second = { key: method.then, judgement: seconds.get(caseId), hasCosts };
      const { passedOn, needed, judgement } = stepThrough(method.band!, first, second);
      // A draft sets off no calls.
      steps.set(caseId, { caseId, passedOn, waitsFor: needed && runnable.declared ? stages[needed].id : null });
      return judgement ?? "later";
    },
    async save(tx) {
      const taken = [...steps.values()];
      steps.clear();
      if (!taken.length) return;
      await saveSteps(tx, runnable.id, runnable.declared?.id ?? null, taken);
      const waitedFor = taken.map(({ waitsFor }) => waitsFor);
      await queueStages(tx, waitedFor);
    },
  };
}

/** A cheap judge that gives scores, and a dear one for the cases that score between two thresholds. */
export const cascadeHandler: MethodHandler<CascadeMethod> = {
  async prepare(method, { db, task, draft: { property } }) {
    const derived = await findDerived(db, task);
    for (const field of ["first", "then"] as const) {
      demandJudge(task, property, field, method[field]);
      if (derived.get(method[field])?.kind === "cascade")
        throw methodFault(field, "nested_cascade", `${method[field]} is itself a cascade. Name one of its stages.`);
    }
    // A cascade draws its own lines, so of a threshold version it needs only the scores.
    const first = scorerOf(derived, method.first);
    if (first === scorerOf(derived, method.then))
      throw methodFault("then", "invalid", "The two stages must be different judges.");
    return untrainedDraft({ ...method, first }, property);
  },
  onDraft: (_, { db, runnable }) => queueTraining(db, runnable.id),
  async onRegister({ first, then }, { task, runnable }) {
    demandTrained(runnable);
    for (const key of [first, then]) findStage(task, key);
  },
  open: openCascade,
  openAtOnce: openCascade,
};
