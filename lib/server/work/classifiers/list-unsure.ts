import { chunks } from "@/lib/common/collections";
import { scoreOf } from "@/lib/learn";
import { textToRead } from "@/lib/rules/runner/training";
import type { Unsure } from "@/lib/schemas/training";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { readSubjects } from "@/lib/server/work/runner/read-subjects";
import { findRunnable, type Runnable } from "@/lib/server/work/runner/find-runnable";
import { TEXT_BYTES } from "@/lib/server/work/runner/pending-cases";
import { loadClassifier } from "@/lib/server/work/training/models";
import { readStageVerdicts } from "@/lib/server/work/training/stage-verdicts";
import { notLeftOut, shareToLeaveOut } from "@/lib/server/work/training/training-gold";
import { LARGEST_CASE_BYTES } from "./get-training";

const CASES_SCANNED = 3_000;
const CASES_LISTED = 25;
const PAGE = 200;

/** Scores cases by row. Embeddings cost money, so a classifier that needs them has only the scores of its verdicts. */
async function openScorer(db: Tx, classifier: Runnable) {
  const { weights, embedding } = await loadClassifier(db, classifier);
  return async (ids: number[]): Promise<(readonly [number, number | null | undefined])[]> =>
    embedding
      ? [...(await readStageVerdicts(db, classifier.declared?.id ?? 0, ids))].map(([id, { score }]) => [id, score])
      : [...(await readSubjects(db, ids))].map(([id, subject]) => [id, scoreOf(weights, textToRead(subject))]);
}

/** The newest unlabelled cases that a classifier is least sure of, one a group, among those that training may read. */
export const listUnsure = taskOperation(
  "samples.draw",
  async ({ db, task }, { id }: { id: string }): Promise<Unsure> => {
    const classifier = await findRunnable(db, task, id);
    const { property } = classifier.identity;
    const scoresOf = await openScorer(db, classifier);
    const rows = await db.query<{ id: number; externalId: string }[]>`
    SELECT c.id, c.external_id AS "externalId"
    FROM (SELECT id, external_id FROM cases WHERE task_id = ${task.id} ORDER BY id DESC LIMIT ${CASES_SCANNED}) c
    WHERE (SELECT ${TEXT_BYTES} FROM case_texts WHERE case_id = c.id) <= ${LARGEST_CASE_BYTES}
      AND NOT EXISTS (SELECT FROM gold WHERE case_id = c.id AND property = ${property})
      AND NOT EXISTS (SELECT FROM queue_items WHERE case_id = c.id AND property = ${property})`;
    const doubt = ({ score }: { score: number }) => -Math.abs(score - 0.5);
    const byGroup = new Map<string, Unsure["cases"][number]>();
    for (const page of chunks(await notLeftOut(db, task, rows, await shareToLeaveOut(db, task, property)), PAGE)) {
      const ids = page.map((it) => it.id);
      const scores = new Map(await scoresOf(ids));
      for (const it of page) {
        const score = scores.get(it.id);
        if (score == null) continue;
        const scored = { id: it.externalId, score };
        const rival = byGroup.get(it.group);
        if (!rival || doubt(scored) > doubt(rival)) byGroup.set(it.group, scored);
      }
    }
    return { cases: [...byGroup.values()].sort((a, b) => doubt(b) - doubt(a)).slice(0, CASES_LISTED) };
  },
);
