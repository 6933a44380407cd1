import type { ClassifierMethod } from "@/lib/schemas/method";
import { classify, loadClassifier } from "@/lib/server/work/training/models";
import { queueTraining } from "@/lib/server/work/training/train-runnable";
import { demandTrained } from "@/lib/server/work/training/training-state";
import { demandModel } from "./demand-model";
import { estimateEmbeddings, openWithEmbeddings } from "./embedding-classifier";
import type { Evaluation, MethodContext, MethodHandler } from "./method-handler";
import { demandJudge, untrainedDraft } from "./trained-method";

async function openOnWords({ db, runnable }: MethodContext): Promise<Evaluation> {
  demandTrained(runnable);
  const { weights } = await loadClassifier(db, runnable);
  return { batch: 1_000, judge: async (subject) => classify(weights, subject) };
}

/** A logistic regression that the console trains on the task's own labels. */
export const classifierHandler: MethodHandler<ClassifierMethod> = {
  async prepare(method, { db, task, draft: { property } }) {
    if (method.teacher) demandJudge(task, property, "teacher", method.teacher);
    const endpoint = method.embeddings && (await demandModel(db, method.embeddings, "embeddings/"));
    return { ...untrainedDraft(method, property), endpointId: endpoint?.id ?? null };
  },
  onDraft: (_, { db, runnable }) => queueTraining(db, runnable.id),
  onRegister: async (_, { runnable }) => demandTrained(runnable),
  async open({ embeddings }, context) {
    demandTrained(context.runnable);
    return embeddings ? openWithEmbeddings(embeddings, context) : openOnWords(context);
  },
  openAtOnce: async ({ embeddings }, context) => (embeddings ? undefined : openOnWords(context)),
  estimate: async ({ embeddings }, context) => embeddings && estimateEmbeddings(embeddings, context),
};
