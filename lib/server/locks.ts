import type { Tx } from "@/lib/db";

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
