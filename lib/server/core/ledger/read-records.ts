import { readRecord } from "@/lib/rules/ledger/upgrade";
import type { LedgerEvent, RecordOf } from "@/lib/schemas/ledger";
import type { Tx } from "@/lib/server/platform/db";

/** The condition for a task's own entries. Earlier ones under its name are those of a task that was deleted. */
export async function entriesOf(db: Tx, task: string) {
  const row = await db.orm.task.findUnique({ where: { name: task }, select: { firstSeq: true } });
  return { task, seq: { gte: row?.firstSeq } };
}

/** A task's entries of some types, oldest first. */
export async function recordsOf<Type extends LedgerEvent["type"]>(
  db: Tx,
  task: string,
  types: readonly Type[],
  limit?: number,
) {
  const entries = await db.orm.ledgerEntry.findMany({
    where: { ...(await entriesOf(db, task)), type: { in: [...types] } },
    select: { body: true },
    orderBy: { seq: "asc" },
    take: limit,
  });
  return entries.map(({ body }) => readRecord(body) as RecordOf<Type>);
}
