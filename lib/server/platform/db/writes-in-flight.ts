import type { Tx } from "./handle";

/** Notes the transactions that have written and not yet ended. The function that it gives says whether all have ended. */
export async function noteWritesInFlight(db: Tx): Promise<() => Promise<boolean>> {
  // Transactions are numbered at their first write, so theirs are all lower than this one.
  const [{ mark }] = await db.query<[{ mark: string }]>`SELECT pg_current_xact_id()::text AS mark`;
  return async () => {
    const [{ ended }] = await db.query<[{ ended: boolean }]>`
      SELECT pg_snapshot_xmin(pg_current_snapshot()) >= ${mark}::xid8 AS ended`;
    return ended;
  };
}
