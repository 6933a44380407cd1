import { GENESIS } from "@/lib/rules/ledger/chain";
import { rowDigests, LedgerReplay, type RowDigest } from "@/lib/rules/ledger/replay";
import { reaches, type Actor } from "@/lib/rules/permissions";
import type { LedgerFault, Verification } from "@/lib/schemas/ledger/audit";
import { operation } from "@/lib/server/core/access/operation";
import { alteredEvidence, storedMotions } from "@/lib/server/governance/motions/stored-motions";
import type { Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { storedRubrics } from "./stored-rubrics";

const PAGE = 500;
const MOST_FAULTS = 100;

/** Checks the whole chain, and that what the other tables hold of it is what it records. */
export const verifyLedger = operation(
  "read",
  async ({ db, actor }, { head: kept }: { head?: string }): Promise<Verification> => {
    const replay = new LedgerReplay();
    let keptHeadSeq = kept === GENESIS ? 0 : null;
    const catchUp = async (from: Tx) => {
      for (let more = true; more;) {
        const where = replay.entries ? { seq: { gt: replay.head.seq } } : {};
        const page = await from.orm.ledgerEntry.findMany({ where, orderBy: { seq: "asc" }, take: PAGE });
        for (const entry of page) replay.add(entry);
        keptHeadSeq ??= page.find(({ hash }) => hash === kept)?.seq ?? null;
        more = page.length === PAGE;
      }
    };

    // Only the last few entries and the comparison need the ledger to stand still.
    await catchUp(db);
    const altered = await alteredEvidence(db);
    const stored = await db.transaction(async (tx) => {
      await lockLedger(tx);
      await catchUp(tx);
      return [...(await storedRows(tx)), ...(await storedMotions(tx, altered))];
    });
    replay.compare(stored);

    const faults = replay.faults.slice(0, MOST_FAULTS).map((fault) => asSeenBy(actor, fault));
    if (kept && keptHeadSeq === null) {
      const message = "No entry has the head that you kept. The ledger was cut short or rewritten, or is another one.";
      faults.unshift({ seq: null, task: null, message });
    }
    return { ok: !faults.length, entries: replay.entries, head: replay.head.hash, keptHeadSeq, faults };
  },
);

/** The chain is one, so a fault anywhere in it is everyone's business. What the entry is about is not. */
function asSeenBy(actor: Actor, fault: LedgerFault): LedgerFault {
  if (fault.task === null || reaches(actor, fault.task)) return fault;
  const what = fault.seq === null ? "A row" : `Entry ${fault.seq}`;
  return { seq: fault.seq, task: null, message: `${what}, of a task beyond your reach, does not verify.` };
}

async function storedRows(db: Tx): Promise<RowDigest[]> {
  const tasks = await db.orm.task.findMany({
    where: { deleted: false },
    select: { name: true, state: true, declarations: true },
  });
  const voids = await db.query<{ task: string; seq: number; labels: number }[]>`
    SELECT t.name AS task, v.ledger_seq AS seq, count(*) FILTER (WHERE NOT v.implied)::int AS labels
    FROM (SELECT l.task_id, v.ledger_seq, v.implied FROM label_voids v JOIN labels l ON l.id = v.label_id
      UNION ALL SELECT task_id, ledger_seq, false FROM removed_voids r WHERE NOT EXISTS (SELECT FROM labels WHERE id = r.label_id)) v
    JOIN tasks t ON t.id = v.task_id AND NOT t.deleted GROUP BY 1, 2`;
  return [
    ...tasks.flatMap(({ name, state, declarations }) => [
      rowDigests.state(name, state),
      ...declarations.map(({ version, body }) => rowDigests.declaration(name, version, body)),
    ]),
    ...(await storedRubrics(db)),
    ...voids.map(({ task, seq, labels }) => rowDigests.voided(task, seq, labels)),
  ];
}
