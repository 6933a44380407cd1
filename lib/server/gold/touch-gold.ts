import { PREPARED, Prisma, type Tx } from "@/lib/db";
import { enqueue } from "../jobs/enqueue";
import { arrayOf } from "../unnest";

export const STORE_STANDINGS = "store-standings";

/**
 * Tells every process that these cases' part in the task's rates may have changed, and returns the new revision.
 * Other writers of the task's gold wait from here until the transaction ends, so revisions commit in order.
 */
export async function touchGold(tx: Tx, taskId: number, caseIds: number[]): Promise<number> {
  const [{ gold }] = await tx.$queryRaw<[{ gold: number }]>`
    ${PREPARED} UPDATE task_revisions SET gold = gold + 1 WHERE task_id = ${taskId} RETURNING gold`;
  if (caseIds.length && (await tx.$executeRaw(touchDraws(gold, caseIds)))) await outdateStandings(tx, taskId);
  return gold;
}

export const touchDraws = (revision: number, caseIds: number[]) =>
  Prisma.sql`UPDATE draws SET revision = ${revision} WHERE case_id = ANY(${arrayOf(caseIds, "int")})`;

/** After `touchGold`, where drawn cases changed: only they can move a status. Has the gate's statuses stored anew. */
export async function outdateStandings(tx: Tx, taskId: number) {
  const [stored] = await tx.$queryRaw<{ task: string; restsUntil: Date | null }[]>`
    ${PREPARED} WITH touched AS (UPDATE task_revisions SET drawn = gold WHERE task_id = ${taskId})
    SELECT t.name AS task, max(s.rests_until) AS "restsUntil"
    FROM tasks t JOIN evaluators e ON e.task_id = t.id JOIN standings s ON s.evaluator_id = e.id AND s.class = ''
    WHERE t.id = ${taskId} GROUP BY t.name`;
  if (!stored) return;
  const { task, restsUntil } = stored;
  await enqueue(tx, STORE_STANDINGS, { task }, { singletonKey: task, startAfter: restsUntil ?? undefined });
}
