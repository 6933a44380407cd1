import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict } from "@/lib/common/problem";
import { explain, weightsOf, type ModelFile } from "@/lib/learn";
import type { Judgement, Subject } from "@/lib/rules/runner/judgement";
import { textToRead } from "@/lib/rules/runner/training";
import { modelFileSchema } from "@/lib/schemas/training";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { byteCache } from "@/lib/server/platform/cache/byte-cache";
import type { Tx } from "@/lib/server/platform/db";

const WORDS_IN_A_REASON = 4;

/** By digest, so an entry is never out of date. Each takes 2 MB. */
const loaded = byteCache<string, { weights: Float64Array } & Pick<ModelFile, "embedding">>(
  "classifiers",
  ({ weights }) => weights.byteLength,
);

type Classifier = { id: number; key: string; configDigest: string };

export async function readModelFile(db: Tx, { id, key }: Classifier) {
  const model = await db.orm.classifierModel.findUnique({ where: { runnableId: id } });
  if (!model) throw conflict("not_trained", `${evaluatorName(key)} is not a trained classifier.`);
  return model.file;
}

export async function loadClassifier(db: Tx, classifier: Classifier) {
  const known = loaded.get(classifier.configDigest);
  if (known) return known;
  const file = modelFileSchema.parse(JSON.parse(await readModelFile(db, classifier)));
  const model = { weights: weightsOf(file), embedding: file.embedding };
  loaded.set(classifier.configDigest, model);
  return model;
}

/** The classifier that was trained here and registered under this key, if there is one. */
export const findClassifier = (db: Tx, task: Task, key: string): Promise<Classifier | null> =>
  db.orm.runnable.findFirst({
    where: { taskId: task.id, key, status: "registered", method: { path: ["kind"], equals: "classifier" } },
    select: { id: true, key: true, configDigest: true },
  });

/** The reason quotes the case, and is erased with it like any other. `meaning` is the push of its embedding. */
export function classify(weights: Float64Array, subject: Subject, meaning?: number): Judgement {
  const { score, drivers } = explain(weights, textToRead(subject), WORDS_IN_A_REASON, { meaning });
  const verdict = score >= 0.5 ? "pass" : "fail";
  const named = drivers.map(({ name, isSignal }) => (isSignal ? name : `“${name}”`));
  const reason = named.length ? `Toward a ${verdict}: ${named.join(", ")}.` : "No word of it stood out.";
  return { verdict, score, reason, costUsd: 0 };
}
