import { readRecord } from "@/lib/rules/ledger/upgrade";
import type { LedgerEvent, RecordOf } from "@/lib/schemas/ledger";
import type { Tx } from "@/lib/server/platform/db";

/** A task's entries of some types, oldest first. */
export async function recordsOf<Type extends LedgerEvent["type"]>(
  db: Tx,
  task: string,
  types: readonly Type[],
  limit?: number,
) {
  const entries = await db.orm.ledgerEntry.findMany({
    where: { task, type: { in: [...types] } },
    select: { body: true },
    orderBy: { seq: "asc" },
    take: limit,
  });
  return entries.map(({ body }) => readRecord(body) as RecordOf<Type>);
}
