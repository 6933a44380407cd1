import type { Tx } from "@/lib/db";
import { arrayOf } from "../unnest";

/**
 * Tells every process that these cases' part in the task's rates may have changed, and returns the new revision.
 * Other writers of the task's gold wait from here until the transaction ends, so revisions commit in order.
 */
export async function touchGold(tx: Tx, taskId: number, caseIds: number[]): Promise<number> {
  const [{ gold }] = await tx.$queryRaw<[{ gold: number }]>`
    UPDATE task_revisions SET gold = gold + 1 WHERE task_id = ${taskId} RETURNING gold`;
  if (caseIds.length)
    await tx.$executeRaw`UPDATE draws SET revision = ${gold} WHERE case_id = ANY(${arrayOf(caseIds, "int")})`;
  return gold;
}
