import { describeEvent } from "@/lib/rules/ledger/sentences";
import { readRecord } from "@/lib/rules/ledger/upgrade";
import type { LedgerEntry, LedgerPage, LedgerQuery } from "@/lib/schemas/ledger/audit";
import { operation } from "@/lib/server/core/access/operation";
import type { Prisma } from "@/lib/server/platform/db";
import { ledgerHead } from "./record";

/** Entries, newest first. Someone limited to some tasks sees only theirs, and so none about people or keys. */
export const listEntries = operation("read", async ({ db, actor }, query: LedgerQuery): Promise<LedgerPage> => {
  const { task, type, seq, from, to, cursor, limit } = query;
  const conditions: Prisma.LedgerEntryWhereInput[] = [
    { task, seq, at: { gte: from, lt: to } },
    { seq: { lt: cursor } },
  ];
  if (actor.tasks) conditions.push({ task: { in: actor.tasks } });
  if (type)
    conditions.push({ OR: type.split(",").map((it) => ({ type: it.includes(".") ? it : { startsWith: `${it}.` } })) });
  // A body is canonical JSON, so it starts with its actor's id.
  if (query.actor) conditions.push({ body: { startsWith: `{"actor":{"id":${JSON.stringify(query.actor)},` } });
  const rows = await db.orm.ledgerEntry.findMany({
    where: { AND: conditions },
    orderBy: { seq: "desc" },
    take: limit + 1,
  });
  return {
    entries: rows.slice(0, limit).map((row) => ({ ...row, at: row.at.toISOString(), ...readBody(row.body) })),
    head: await ledgerHead(db),
    nextCursor: rows.length > limit ? String(rows[limit - 1]!.seq) : null,
  };
});

/** A damaged entry is listed too, since that is when an auditor most needs to see it. */
function readBody(body: string): Pick<LedgerEntry, "actor" | "event" | "sentence"> {
  try {
    const { actor, event } = readRecord(body);
    return { actor, event, sentence: describeEvent(event) };
  } catch {
    return { actor: null, event: null, sentence: "This entry cannot be read" };
  }
}
