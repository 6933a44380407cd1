import type { Task } from "@/lib/server/core/tasks/find-task";
import type { CaseFacts } from "@/lib/server/evidence/cases/stored-cases";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf, unnest } from "@/lib/server/platform/db/unnest";
import type { SentVerdict } from "./plan-verdicts";

// An imported row that someone else sends too must outlive an undo of its import, so each such sender is noted.
// `sender` is an import's `seq`, or 0 for the API. Call these before the batch's new rows are written.

type Known = Map<string, CaseFacts>;

export async function recordResentCases(tx: Tx, sender: number, sent: { id: string }[], known: Known) {
  const ids = sent.flatMap(({ id }) => known.get(id)!.id || []);
  await tx.execute`
    INSERT INTO resends (case_id, evaluator_id, attempt, import_seq)
    SELECT id, 0, 0, ${sender}::int FROM cases WHERE id = ANY(${arrayOf(ids, "int")}) AND import_seq <> ${sender}
    ON CONFLICT DO NOTHING`;
}

export async function recordResentVerdicts(tx: Tx, task: Task, sender: number, sent: SentVerdict[], known: Known) {
  const evaluatorIds = new Map(task.evaluators.map(({ key, id }) => [key, id]));
  const keys = unnest(sent, {
    case_id: ["int", (it) => known.get(it.caseId)!.id],
    evaluator_id: ["int", (it) => evaluatorIds.get(it.given.evaluator)],
    attempt: ["int", (it) => it.given.attempt ?? 1],
  });
  await tx.execute`
    INSERT INTO resends (case_id, evaluator_id, attempt, import_seq)
    SELECT t.*, ${sender}::int FROM ${keys} WHERE ${sender} <> (SELECT import_seq FROM verdicts v
      WHERE (v.case_id, v.evaluator_id, v.attempt) = (t.case_id, t.evaluator_id, t.attempt))
    ON CONFLICT DO NOTHING`;
}
