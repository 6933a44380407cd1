import type { Tx } from "@/lib/db";
import { enqueue } from "../jobs/enqueue";
import type { Task } from "../tasks/find-task";
import { arrayOf } from "../unnest";

export const SETTLE_HOLDS = "settle-holds";

/** Has the gate look again at those of these cases that it holds, once the change to their gold has committed. */
export async function wakeHolds(tx: Tx, task: Task, caseIds: number[]) {
  const cases = await tx.$queryRaw<{ id: string }[]>`
    SELECT c.external_id AS id FROM holds h JOIN cases c ON c.id = h.case_id
    WHERE h.case_id = ANY(${arrayOf(caseIds, "int")}) AND h.state = 'open'`;
  if (cases.length) await enqueue(tx, SETTLE_HOLDS, { task: task.name, cases });
}
