import { emit } from "@/lib/server/core/events/events";
import { mapResult, PREPARED, Prisma, queryStatement, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

// A task's gold revision counts the changes to what its rates rest on. Each process caches the drawn cases, and reads
// again only those stamped with a later revision than its own.

/** Other writers of the task's gold wait from this statement until the transaction ends, so revisions commit in order. */
export const incrementGoldRevision = (taskId: number) =>
  mapResult(
    queryStatement<[{ gold: number }]>`
      ${PREPARED} UPDATE task_revisions SET gold = gold + 1 WHERE task_id = ${taskId} RETURNING gold`,
    ([{ gold }]) => gold,
  );

/** Takes the task's gold lock, marks these cases as changed for every process, and returns the new revision. */
export async function bumpGoldRevision(tx: Tx, taskId: number, caseIds: number[]): Promise<number> {
  const revision = await tx.run(incrementGoldRevision(taskId));
  if (caseIds.length && (await tx.execute(stampDraws(revision, caseIds)))) await markDrawsChanged(tx, taskId);
  return revision;
}

export const stampDraws = (revision: number, caseIds: number[]) =>
  Prisma.sql`UPDATE draws SET revision = ${revision} WHERE case_id = ANY(${arrayOf(caseIds, "int")})`;

/** Call it under the gold lock when drawn cases changed. Only they can change a judge's status. */
export async function markDrawsChanged(tx: Tx, taskId: number) {
  const [stored] = await tx.query<{ task: string; throttledUntil: Date | null }[]>`
    ${PREPARED} WITH marked AS (UPDATE task_revisions SET drawn = gold WHERE task_id = ${taskId})
    SELECT t.name AS task, max(s.rests_until) AS "throttledUntil"
    FROM tasks t JOIN evaluators e ON e.task_id = t.id JOIN standings s ON s.evaluator_id = e.id AND s.class = ''
    WHERE t.id = ${taskId} GROUP BY t.name`;
  if (stored)
    await emit(tx, "standings.outdated", { task: stored.task, notBefore: stored.throttledUntil ?? undefined });
}
