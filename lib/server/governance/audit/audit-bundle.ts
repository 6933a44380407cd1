import { forbidden } from "@/lib/common/problem";
import { utcDay } from "@/lib/common/time";
import { BUNDLE_FORMAT, type BundleLine } from "@/lib/schemas/ledger/audit-bundle";
import { operation } from "@/lib/server/core/access/operation";
import { ledgerHead } from "@/lib/server/core/ledger/record";
import type { Db } from "@/lib/server/platform/db";
import type { Download } from "@/lib/server/platform/downloads/formats";

export const BUNDLE_MEDIA_TYPE = "application/x-ndjson";
const PAGE = 500;
/** An entry is not parsed, so that a damaged one still goes into the bundle, where verifying will name it. */
const HASH_IN: Partial<Record<string, RegExp>> = {
  "motion.proposed": /"evidenceSha256":"(\w{64})"/,
  "motion.closed": /"recheckSha256":"(\w{64})"/,
};

/** The whole ledger, with each piece of frozen evidence just before the entry that names it. */
export const exportAuditBundle = operation("gold.read", async ({ db, actor, now }): Promise<Download> => {
  if (actor.tasks !== null)
    throw forbidden("The chain runs through every task, so its bundle needs access to all of them.");
  const head = await ledgerHead(db);
  async function* chunks() {
    for await (const line of linesUpTo(db, head, now)) yield `${JSON.stringify(line)}\n`;
  }
  return { name: `touchstone-audit-${utcDay(now)}.jsonl`, mediaType: BUNDLE_MEDIA_TYPE, chunks: chunks() };
});

async function* linesUpTo(db: Db, head: { seq: number; hash: string }, now: Date): AsyncGenerator<BundleLine> {
  yield { bundle: BUNDLE_FORMAT, at: now.toISOString(), entries: head.seq, head: head.hash };
  for (let after = 0; after < head.seq; after += PAGE) {
    const where = { seq: { gt: after, lte: Math.min(after + PAGE, head.seq) } };
    for (const { seq, type, prevHash, hash, body } of await db.orm.ledgerEntry.findMany({
      where,
      orderBy: { seq: "asc" },
    })) {
      const sha256 = HASH_IN[type]?.exec(body)?.[1];
      const evidence = sha256 && (await db.orm.motionEvidence.findUnique({ where: { sha256 } }));
      if (evidence) yield { evidence: evidence.body };
      yield { seq, prevHash, hash, body };
    }
  }
}
