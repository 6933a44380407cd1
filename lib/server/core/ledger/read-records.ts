import type { LedgerEvent, RecordOf } from "@/lib/schemas/ledger";
import type { Tx } from "@/lib/server/platform/db";

/** A task's entries of some types, oldest first. */
export async function recordsOf<Type extends LedgerEvent["type"]>(db: Tx, task: string, types: readonly Type[]) {
  const entries = await db.orm.ledgerEntry.findMany({
    where: { task, type: { in: [...types] } },
    select: { body: true },
    orderBy: { seq: "asc" },
  });
  return entries.map(({ body }) => JSON.parse(body) as RecordOf<Type>);
}
