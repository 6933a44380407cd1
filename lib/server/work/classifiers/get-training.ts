import { strongestDrivers } from "@/lib/learn";
import { textToRead } from "@/lib/rules/runner/training";
import type { TrainingView } from "@/lib/schemas/training";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { readSubjects } from "@/lib/server/work/runner/read-subjects";
import type { Tx } from "@/lib/server/platform/db";
import type { Download } from "@/lib/server/platform/downloads/formats";
import { findRunnable, type Runnable } from "@/lib/server/work/runner/find-runnable";
import { TEXT_BYTES } from "@/lib/server/work/runner/pending-cases";
import { loadClassifier, readModelFile } from "@/lib/server/work/training/models";
import { findSaving, meanCost } from "@/lib/server/work/training/saving";

const CASES_READ = 400;
const DRIVERS_LISTED = 12;
/** A page reads no case that is larger than this. */
export const LARGEST_CASE_BYTES = 50_000;

async function whatItLearned(db: Tx, classifier: Runnable) {
  const rows = await db.query<{ id: number }[]>`
    SELECT case_id AS id FROM training_scores JOIN case_texts USING (case_id)
    WHERE runnable_id = ${classifier.id} AND ${TEXT_BYTES} <= ${LARGEST_CASE_BYTES}
    ORDER BY case_id DESC LIMIT ${CASES_READ}`;
  const ids = rows.map(({ id }) => id);
  const texts = [...(await readSubjects(db, ids)).values()].map(textToRead);
  const { weights } = await loadClassifier(db, classifier);
  const { towardFail, towardPass } = strongestDrivers(weights, texts, DRIVERS_LISTED);
  const shown = (drivers: typeof towardFail) => drivers.map(({ name, isSignal, cases }) => ({ name, isSignal, cases }));
  return { towardFail: shown(towardFail), towardPass: shown(towardPass) };
}

/** What training found. Every part is null for an evaluator that is not trained. */
export const getTraining = taskOperation(
  "read",
  async ({ db, task, now }, { id }: { id: string }): Promise<TrainingView> => {
    const runnable = await findRunnable(db, task, id);
    const { key, method, training } = runnable;
    const isClassifier = method.kind === "classifier" && training?.state.status === "done";
    const costOf = (stage: string) => meanCost(db, task, stage);
    return {
      report: training?.report ?? null,
      learned: isClassifier ? await whatItLearned(db, runnable) : null,
      stageCosts:
        method.kind === "cascade" ? { first: await costOf(method.first), second: await costOf(method.then) } : null,
      saving: await findSaving(db, task, key, now),
    };
  },
);

/** The very bytes whose SHA-256 is the version's `configDigest`. */
export const downloadWeights = taskOperation(
  "read",
  async ({ db, task }, { id }: { id: string }): Promise<Download> => {
    const classifier = await findRunnable(db, task, id);
    const file = await readModelFile(db, classifier);
    async function* chunks() {
      yield file;
    }
    const name = `classifier-${classifier.configDigest.slice(0, 12)}.json`;
    return { name, mediaType: "application/json", chunks: chunks() };
  },
);
