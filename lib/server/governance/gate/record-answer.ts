import type { Ruling } from "@/lib/rules/governance/gate";
import type { RecordedAnswer } from "@/lib/schemas/gate";
import { PREPARED, Prisma, type Tx } from "@/lib/server/platform/db";
import { groupCalls } from "@/lib/server/platform/db/group-calls";

export type NewAnswer = Pick<Ruling, "decision" | "position" | "reasons"> &
  Pick<RecordedAnswer, "number" | "enforced" | "verdicts"> & {
    caseId: number;
    taskId: number;
    at: Date;
    /** The hold that it opens. `isQueued` if the case has a queue item already, which a writer may have locked. */
    hold?: { properties: string[]; class: string | null; expiresAt: Date; isQueued: boolean };
  };

/**
 * Clauses that open holds and queue their cases for review. They do not touch the task's gold, so they neither wait
 * for an import nor outdate a rate: a case that has gold and no queue item needed one label, and has it. An item that
 * is already labelled is not marked as held, since its labels came through the queue.
 */
const OPEN_HOLDS = Prisma.sql`,
  opened AS (
    SELECT "caseId" AS case_id, "taskId" AS task_id, h.properties, h.class, h."expiresAt" AS expires_at
    FROM given, jsonb_to_record(hold) AS h(properties text[], class text, "expiresAt" timestamptz)
    WHERE "caseId" IN (SELECT case_id FROM answered) ORDER BY 1),
  held AS (
    INSERT INTO holds (case_id, task_id, properties, state, expires_at)
    SELECT case_id, task_id, properties, 'open', expires_at FROM opened
    ON CONFLICT (case_id) DO UPDATE SET state = 'open', expires_at = excluded.expires_at,
      properties = ARRAY(SELECT DISTINCT unnest(holds.properties || excluded.properties))),
  queued AS (
    INSERT INTO queue_items (case_id, property, task_id, class, needed, open, held_until)
    SELECT o.case_id, asked, o.task_id, o.class, 1,
      NOT EXISTS (SELECT FROM gold WHERE case_id = o.case_id AND property = asked OFFSET 0), o.expires_at
    FROM opened o, unnest(o.properties) AS asked
    ON CONFLICT (case_id, property) DO UPDATE SET held_until = excluded.held_until WHERE queue_items.open)`;

/** One statement, for answers that all open a hold or that all open none. */
async function insertAnswers(db: Tx, answers: [NewAnswer, ...NewAnswer[]]) {
  const onePerCase = new Map(answers.toReversed().map((it) => [it.caseId, it]));
  // Rows go in by case, so that two processes cannot each wait for a row of the other's.
  const written = await db.query<{ caseId: number }[]>`
    ${PREPARED} WITH given AS (
      SELECT * FROM jsonb_to_recordset(${JSON.stringify([...onePerCase.values()])}::jsonb) AS t("caseId" int, number int,
        "taskId" int, decision text, enforced bool, position text, reasons jsonb, verdicts jsonb, at timestamptz, hold jsonb)),
    answered AS (
      INSERT INTO gate_answers (case_id, number, task_id, decision, enforced, position, reasons, verdicts, ledger_seq, ledger_hash, at)
      SELECT "caseId", number, "taskId", decision, enforced, position, reasons, verdicts, head.seq, head.hash, at
      FROM given, (SELECT seq, hash FROM ledger_entries ORDER BY seq DESC LIMIT 1) head ORDER BY "caseId"
      ON CONFLICT DO NOTHING RETURNING case_id) ${answers[0].hold ? OPEN_HOLDS : Prisma.empty}
    SELECT case_id AS "caseId" FROM answered`;
  const recorded = new Set(written.map(({ caseId }) => onePerCase.get(caseId)));
  return answers.map((it) => recorded.has(it));
}

/** Records an answer, with its hold if it opens one. False if another answer has taken its number. */
export const recordAnswer = groupCalls<NewAnswer, boolean>({
  // One that may have to wait for a writer is kept apart from those that never do.
  keyOf: ({ taskId, caseId, hold }) => (hold?.isQueued ? `case ${caseId}` : `task ${taskId} ${hold ? "holds" : ""}`),
  run: insertAnswers,
});
