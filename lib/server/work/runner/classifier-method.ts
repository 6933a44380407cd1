import type { ClassifierMethod } from "@/lib/schemas/method";
import { classify, loadWeights } from "@/lib/server/work/training/models";
import { queueTraining } from "@/lib/server/work/training/train-runnable";
import { demandTrained } from "@/lib/server/work/training/training-state";
import type { Evaluation, MethodContext, MethodHandler } from "./method-handler";
import { demandJudge, untrainedDraft } from "./trained-method";

async function openClassifier(_: ClassifierMethod, { db, runnable }: MethodContext): Promise<Evaluation> {
  demandTrained(runnable);
  const weights = await loadWeights(db, runnable);
  return { batch: 1_000, judge: async (subject) => classify(weights, subject) };
}

/** A logistic regression that the console trains on the task's own labels. */
export const classifierHandler: MethodHandler<ClassifierMethod> = {
  async prepare(method, { task, draft: { property } }) {
    if (method.teacher) demandJudge(task, property, "teacher", method.teacher);
    return untrainedDraft(method, property);
  },
  onDraft: (_, { db, runnable }) => queueTraining(db, runnable.id),
  onRegister: async (_, { runnable }) => demandTrained(runnable),
  open: openClassifier,
  openAtOnce: openClassifier,
};
