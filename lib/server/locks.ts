import { PREPARED, type Tx } from "@/lib/db";

// These last until the transaction ends, across all processes. To avoid deadlock, take them in this order: a task's
// evidence, then its gold (`touchGold`), then the ledger.

/** Held while a task's cases, verdicts or draws are written. */
export async function lockEvidence(tx: Tx, task: string) {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(1, id) FROM tasks WHERE name = ${task}`;
}

/** Held while the ledger grows, and so while any task's state changes. */
export async function lockLedger(tx: Tx) {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(2, 0)`;
}

/** Held while a task's standings are stored. No one waits for it, and no writer of evidence takes it. */
export async function tryLockStandings(tx: Tx, taskId: number): Promise<boolean> {
  const [{ locked }] = await tx.$queryRaw<[{ locked: boolean }]>`
    SELECT pg_try_advisory_xact_lock(3, ${taskId}::int) AS locked`;
  return locked;
}

/** Held while a person is handed a case. It comes before `lockReading`. */
export async function lockReviewer(tx: Tx, userId: string) {
  await tx.$executeRaw`${PREPARED} SELECT pg_advisory_xact_lock(30, hashtext(${userId}))`;
}

/** Held while a case is leased or labelled in review. It comes before the task's gold. */
export async function lockReading(tx: Tx, caseId: number) {
  await tx.$executeRaw`${PREPARED} SELECT pg_advisory_xact_lock(31, ${caseId}::int)`;
}

/** Takes `lockReading` of the first of these cases that is free, or else waits for the first. */
export async function lockFirstReading(tx: Tx, caseIds: number[]): Promise<number> {
  const [free] = await tx.$queryRaw<{ id: number }[]>`
    SELECT id FROM unnest(${caseIds}::int[]) AS id WHERE pg_try_advisory_xact_lock(31, id) LIMIT 1`;
  if (!free) await lockReading(tx, caseIds[0]!);
  return free?.id ?? caseIds[0]!;
}
