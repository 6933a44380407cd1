import type { Tx } from "@/lib/db";
import { SYSTEM } from "@/lib/rules/permissions";
import { defineJob } from "../jobs/define-job";
import type { TaskContext } from "../operation";
import { loadTask } from "../tasks/find-task";
import { answerGate } from "./answer-gate";
import { SETTLE_HOLDS } from "./wake-holds";

async function answerAll(context: TaskContext, ids: { id: string }[]) {
  for (const { id } of ids) await answerGate(context, id);
}

/** Open holds on which the gate may have something new to say: they have run out, or gold or a verdict has come. */
const dueHolds = (db: Tx, taskId: number, now: Date) => db.$queryRaw<{ id: string }[]>`
  SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id,
    LATERAL (SELECT at FROM gate_answers WHERE case_id = h.case_id ORDER BY number DESC LIMIT 1) last
  WHERE h.task_id = ${taskId} AND h.state = 'open' AND (h.expires_at <= ${now}
    OR EXISTS (SELECT FROM gold WHERE case_id = h.case_id AND state IN ('pass', 'fail') AND settled_at >= last.at)
    OR EXISTS (SELECT FROM verdicts WHERE case_id = h.case_id AND received_at > last.at))`;

export const settleHolds = async (context: TaskContext) =>
  answerAll(context, await dueHolds(context.db, context.task.id, context.now));

/** Answers held cases as soon as people have labelled them, for runtimes that wait by webhook. */
export const settleLabelledHolds = defineJob<{ task: string; cases: { id: string }[] }>({
  name: SETTLE_HOLDS,
  run: async ({ db, now }, { task, cases }) =>
    answerAll({ db, now, actor: SYSTEM, task: (await loadTask(db, task))! }, cases),
});
