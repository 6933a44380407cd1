import { addDays } from "@/lib/common/time";
import { SYSTEM } from "@/lib/rules/permissions";
import { record } from "@/lib/server/core/ledger/record";
import { type Db, Prisma, type Tx } from "@/lib/server/platform/db";
import { lockLedger } from "@/lib/server/platform/db/locks";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { deleteText, textTables } from "./delete-text";

const CASES_A_TRANSACTION = 5_000;
const CASES_A_SWEEP = 20_000;

export const expireText = defineJob({
  name: "expire-text",
  lane: "upkeep",
  payload: noPayload,
  cron: "17 * * * *",
  async run({ db, now, signal }) {
    for (const { taskId } of await db.orm.retention.findMany()) {
      while (await db.transaction((tx) => expireNext(tx, taskId, now))) signal.throwIfAborted();
    }
    await sweepLateText(db, signal);
  },
});

/** Erases the oldest cases that are past their task's limit, and says whether there were any. */
async function expireNext(tx: Tx, taskId: number, now: Date): Promise<boolean> {
  // Under this lock, a limit that an admin has just raised is already in force.
  await lockLedger(tx);
  const retention = await tx.orm.retention.findUnique({ where: { taskId } });
  if (!retention) return false;
  const { days, lastCaseId } = retention;
  const next = await tx.orm.case.findMany({
    where: { taskId, id: { gt: lastCaseId } },
    orderBy: { id: "asc" },
    take: CASES_A_TRANSACTION,
    select: { id: true, receivedAt: true },
  });
  const firstKept = next.findIndex(({ receivedAt }) => addDays(receivedAt, days) > now);
  const due = firstKept === -1 ? next : next.slice(0, firstKept);
  const last = due.at(-1);
  if (!last) return false;

  const { size: count } = await deleteText(
    tx,
    due.map(({ id }) => id),
  );
  await tx.orm.retention.update({ where: { taskId }, data: { lastCaseId: last.id } });
  const { name } = await tx.orm.task.findUniqueOrThrow({ where: { id: taskId }, select: { name: true } });
  const event = { type: "text.expired", count, receivedUpTo: last.receivedAt.toISOString(), days } as const;
  if (count) await record(tx, { actor: SYSTEM, now }, name, event);
  return true;
}

/** A verdict or a label may arrive after its case was erased, and its reason may quote the case. */
async function sweepLateText(db: Db, signal: AbortSignal): Promise<void> {
  if (!(await db.orm.ledgerEntry.findFirst({ where: { type: { in: ["text.erased", "text.expired"] } } }))) return;
  const tables = (await textTables(db)).filter(({ name, key }) => key && name !== "case_texts");
  const lastId = (await db.orm.case.aggregate({ _max: { id: true } }))._max.id ?? 0;
  for (let from = 0; from <= lastId; from += CASES_A_SWEEP) {
    signal.throwIfAborted();
    const inWindow = Prisma.sql`BETWEEN ${from}::int AND ${from + CASES_A_SWEEP - 1}::int`;
    const caseIds = tables.map(({ name, key }) => {
      const source = Prisma.raw(key === "case_id" ? name : `${name} t JOIN labels l ON l.id = t.label_id`);
      return Prisma.sql`SELECT case_id FROM ${source} WHERE case_id ${inWindow}`;
    });
    const late = await db.query<{ case_id: number }[]>`
      (${Prisma.join(caseIds, " UNION ALL ")}) EXCEPT SELECT case_id FROM case_texts WHERE case_id ${inWindow}`;
    if (late.length)
      await deleteText(
        db,
        late.map((row) => row.case_id),
      );
  }
}
