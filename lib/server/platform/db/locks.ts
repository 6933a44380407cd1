import type { Tx } from "./handle";
import { PREPARED } from "./send";
import { executeStatement } from "./statement";

// These last until the transaction ends, across all processes. To avoid deadlock, take them in this order: a task's
// ingest, then its gold (`bumpGoldRevision`), then the ledger. A `…Lock` is the statement alone, for a `pipeline`.

/** Held while a task's cases, verdicts or draws are written. */
export const ingestLock = (task: string) =>
  executeStatement`${PREPARED} SELECT pg_advisory_xact_lock(1, id) FROM tasks WHERE name = ${task}`;

export const lockIngest = (tx: Tx, task: string) => tx.run(ingestLock(task));

/** Held while the ledger grows, and so while any task's state changes. */
export async function lockLedger(tx: Tx) {
  await tx.execute`SELECT pg_advisory_xact_lock(2, 0)`;
}

/** Held while a task's standings are stored. No one waits for it, and no writer of evidence takes it. */
export async function tryLockStandings(tx: Tx, taskId: number): Promise<boolean> {
  const [{ locked }] = await tx.query<[{ locked: boolean }]>`
    SELECT pg_try_advisory_xact_lock(3, ${taskId}::int) AS locked`;
  return locked;
}

/** Held while a person is handed a case. It comes before `caseLock`. */
export const reviewerLock = (userId: string) =>
  executeStatement`${PREPARED} SELECT pg_advisory_xact_lock(30, hashtext(${userId}))`;

/** Held while a case is leased or labelled in review. It comes before the task's gold. */
export const caseLock = (caseId: number) =>
  executeStatement`${PREPARED} SELECT pg_advisory_xact_lock(31, ${caseId}::int)`;

/** Takes the `caseLock` of those of these cases that a reviewer could be handed, or could still label. */
export async function lockCasesInReview(tx: Tx, caseIds: number[]) {
  await tx.execute`SELECT pg_advisory_xact_lock(31, case_id) FROM (
    SELECT case_id FROM queue_items WHERE case_id = ANY(${caseIds}::int[])
    UNION SELECT case_id FROM assignments WHERE case_id = ANY(${caseIds}::int[]) ORDER BY 1) in_review`;
}

/** Takes the `caseLock` of the first of these cases that is free, or else waits for the first. */
export async function lockFirstFreeCase(tx: Tx, caseIds: number[]): Promise<number> {
  const [free] = await tx.query<{ id: number }[]>`
    SELECT id FROM unnest(${caseIds}::int[]) AS id WHERE pg_try_advisory_xact_lock(31, id) LIMIT 1`;
  if (!free) await tx.run(caseLock(caseIds[0]!));
  return free?.id ?? caseIds[0]!;
}

/** Held while a block of a task's search index is stored. Deleting a case's text shares it, by a trigger. */
export async function lockSearchBlocks(tx: Tx, taskId: number) {
  await tx.execute`SELECT pg_advisory_xact_lock(40, ${taskId}::int)`;
}
