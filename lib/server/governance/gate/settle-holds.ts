import { z } from "zod";
import { SYSTEM } from "@/lib/rules/permissions";
import { findTask, loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import { defineTaskJob } from "@/lib/server/core/tasks/task-job";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { PREPARED, Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { enqueue } from "@/lib/server/platform/jobs/enqueue";
import { answerGate } from "./answer-gate";
import { wakePolls } from "./wait-for-answer";

type Held = { id: string }[];

/** Answers each held case. The task is read again each time, so that a demotion midway applies to the rest. */
async function answerAll(context: TaskContext & { signal?: AbortSignal }, held: Held) {
  for (const { id } of held) {
    context.signal?.throwIfAborted();
    await answerGate({ ...context, task: await findTask(context, context.task.name) }, id);
  }
}

const openHolds = (db: Tx, taskId: number) => db.query<Held>`
  SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id
  WHERE h.task_id = ${taskId} AND h.state = 'open' ORDER BY h.expires_at`;

/** Those of a task's open holds `h` that meet a condition, which may also read the gate's `last` answer. */
const openHoldsWhere = ({ db, task }: TaskContext, condition: Prisma.Sql) => db.query<Held>`
  SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id,
    LATERAL (SELECT at, verdicts FROM gate_answers WHERE case_id = h.case_id ORDER BY number DESC LIMIT 1) last
  WHERE h.task_id = ${task.id} AND h.state = 'open' AND (${condition})`;

/**
 * A verdict or a label that was being written while its hold opened saw no hold, and queued nothing. Its time may be
 * earlier than the answer's, so it is found by what the answer lacks.
 */
function hasUnseenEvidence({ evaluators }: Task) {
  const blocking = evaluators.filter(({ authority }) => authority === "blocking").map(({ id }) => id);
  return Prisma.sql`(
    EXISTS (SELECT FROM gold WHERE case_id = h.case_id AND property = ANY(h.properties) AND state IN ('pass', 'fail', 'ambiguous'))
    OR EXISTS (SELECT FROM verdicts v JOIN evaluators e ON e.id = v.evaluator_id
      WHERE v.case_id = h.case_id AND e.id = ANY(${arrayOf(blocking, "int")}) AND NOT EXISTS (
        SELECT FROM jsonb_to_recordset(last.verdicts) AS seen(evaluator text, outcome text)
        WHERE seen.evaluator = e.key AND (seen.outcome <> 'error' OR v.verdict::text = 'error'))))`;
}

/** Answers the holds on which the gate may have something new to say: they have run out, or gold or a verdict has come. */
export async function settleHolds(context: TaskContext) {
  const isDue = Prisma.sql`h.expires_at <= ${context.now}
    OR EXISTS (SELECT FROM gold WHERE case_id = h.case_id AND state IN ('pass', 'fail', 'ambiguous') AND settled_at >= last.at)
    OR EXISTS (SELECT FROM verdicts WHERE case_id = h.case_id AND received_at > last.at)
    OR ${hasUnseenEvidence(context.task)}`;
  return answerAll(context, await openHoldsWhere(context, isDue));
}

/**
 * Looks again at the holds of the last two minutes, for runtimes that wait only by webhook. It runs by the clock so that
 * opening a hold costs the gate no further statement. A write that takes longer is left to `settleHolds`.
 */
export const settleNewHolds = defineJob({
  name: "settle-new-holds",
  lane: "statuses",
  payload: noPayload,
  cron: "* * * * *",
  async run({ db, now, signal }) {
    const tasks = await db.query<{ name: string }[]>`
      SELECT name FROM tasks t WHERE NOT hidden AND NOT state @> '{"archived": true}'
        AND EXISTS (SELECT FROM holds WHERE task_id = t.id AND state = 'open')`;
    for (const { name } of tasks) {
      const task = await loadTask(db, name);
      if (!task) continue;
      const context = { db, now, signal, task, actor: SYSTEM };
      const isDue = Prisma.sql`last.at > ${now}::timestamptz - interval '2 minutes' AND ${hasUnseenEvidence(task)}`;
      await answerAll(context, await openHoldsWhere(context, isDue));
    }
  },
});

/** Answers held cases as soon as their cause may have gone, for runtimes that wait by webhook. */
export const settleQueuedHolds = defineTaskJob({
  name: "settle-holds",
  lane: "statuses",
  payload: z.object({ task: z.string(), cases: z.array(z.object({ id: z.string() })).optional() }),
  run: async (context, { cases }) => answerAll(context, cases ?? (await openHolds(context.db, context.task.id))),
});

/** Has the gate look again at those of these cases that it holds, once their new gold or verdicts have committed. */
export async function queueHeldCases(tx: Tx, { task, caseIds }: { task: Task; caseIds: number[] }) {
  const cases = await tx.query<Held>`
    ${PREPARED} SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id
    WHERE h.case_id = ANY(${arrayOf(caseIds, "int")}) AND h.state = 'open'`;
  if (!cases.length) return;
  await wakePolls(tx, task, cases);
  await enqueue(tx, settleQueuedHolds, { task: task.name, cases });
}

/** Has the gate look again at every case that it holds, after a decision that may have ended the cause. */
export async function queueAllHolds(tx: Tx, task: Task) {
  const held = await tx.orm.hold.findFirst({ where: { taskId: task.id, state: "open" } });
  if (held) await enqueue(tx, settleQueuedHolds, { task: task.name }, { singletonKey: task.name });
}
