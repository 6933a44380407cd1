import { z } from "zod";
import { findTask, type Task } from "@/lib/server/core/tasks/find-task";
import { defineTaskJob } from "@/lib/server/core/tasks/task-job";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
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

/** Open holds on which the gate may have something new to say: they have run out, or gold or a verdict has come. */
const dueHolds = (db: Tx, taskId: number, now: Date) => db.query<Held>`
  SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id,
    LATERAL (SELECT at FROM gate_answers WHERE case_id = h.case_id ORDER BY number DESC LIMIT 1) last
  WHERE h.task_id = ${taskId} AND h.state = 'open' AND (h.expires_at <= ${now}
    OR EXISTS (SELECT FROM gold WHERE case_id = h.case_id AND state IN ('pass', 'fail', 'ambiguous') AND settled_at >= last.at)
    OR EXISTS (SELECT FROM verdicts WHERE case_id = h.case_id AND received_at > last.at))`;

export const settleHolds = async (context: TaskContext) =>
  answerAll(context, await dueHolds(context.db, context.task.id, context.now));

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
