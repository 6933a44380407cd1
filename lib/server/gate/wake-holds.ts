import { PREPARED, type Tx } from "@/lib/db";
import { enqueue } from "../jobs/enqueue";
import type { Task } from "../tasks/find-task";
import { arrayOf } from "../unnest";

export const SETTLE_HOLDS = "settle-holds";

/** Has the gate look again at those of these cases that it holds, once their new gold or verdicts have committed. */
export async function wakeHolds(tx: Tx, task: Task, caseIds: number[]) {
  if (!caseIds.length) return;
  const cases = await tx.$queryRaw<{ id: string }[]>`
    ${PREPARED} SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id
    WHERE h.case_id = ANY(${arrayOf(caseIds, "int")}) AND h.state = 'open'`;
  if (cases.length) await enqueue(tx, SETTLE_HOLDS, { task: task.name, cases });
}

/** The same for every case that it holds, after a decision that may have ended the cause. */
export async function wakeAllHolds(tx: Tx, task: Task) {
  const held = await tx.hold.findFirst({ where: { taskId: task.id, state: "open" } });
  if (held) await enqueue(tx, SETTLE_HOLDS, { task: task.name }, { singletonKey: task.name });
}
