import type { Tx } from "@/lib/db";
import { defineTaskJob } from "../jobs/task-job";
import type { TaskContext } from "../operation";
import { findTask } from "../tasks/find-task";
import { answerGate } from "./answer-gate";
import { SETTLE_HOLDS } from "./wake-holds";

type Held = { id: string }[];

/** The task is read again for each, or a demotion in the middle of a long list would not stop the rest. */
async function answerAll(context: TaskContext & { signal?: AbortSignal }, held: Held) {
  for (const { id } of held) {
    context.signal?.throwIfAborted();
    await answerGate({ ...context, task: await findTask(context, context.task.name) }, id);
  }
}

const openHolds = (db: Tx, taskId: number) => db.$queryRaw<Held>`
  SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id
  WHERE h.task_id = ${taskId} AND h.state = 'open' ORDER BY h.expires_at`;

/** Open holds on which the gate may have something new to say: they have run out, or gold or a verdict has come. */
const dueHolds = (db: Tx, taskId: number, now: Date) => db.$queryRaw<Held>`
  SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id,
    LATERAL (SELECT at FROM gate_answers WHERE case_id = h.case_id ORDER BY number DESC LIMIT 1) last
  WHERE h.task_id = ${taskId} AND h.state = 'open' AND (h.expires_at <= ${now}
    OR EXISTS (SELECT FROM gold WHERE case_id = h.case_id AND state IN ('pass', 'fail') AND settled_at >= last.at)
    OR EXISTS (SELECT FROM verdicts WHERE case_id = h.case_id AND received_at > last.at))`;

export const settleHolds = async (context: TaskContext) =>
  answerAll(context, await dueHolds(context.db, context.task.id, context.now));

/** Answers held cases as soon as their cause may have gone, for runtimes that wait by webhook. */
export const settleWokenHolds = defineTaskJob<{ cases?: Held }>(SETTLE_HOLDS, async (context, { cases }) =>
  answerAll(context, cases ?? (await openHolds(context.db, context.task.id))),
);
