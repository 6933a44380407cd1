import { groupBy } from "@/lib/common/collections";
import { loadTask, type Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { StartupTask } from "@/lib/server/platform/jobs/define-job";
import { dropImportedDraws, randomDrawTest } from "./imported-draws";
import { selectLiveLabels } from "./read-gold-inputs";
import { settleGold } from "./settle-gold";

const STEP = 2_000;

/** Settles the gold that a migration listed because the rule has changed for it. It goes on after a crash. */
export const settleUpgradedGold: StartupTask = async ({ db }) => {
  for (let next; (next = await db.orm.unsettledGold.findFirst());) {
    const { taskId, property } = next;
    const rows = await db.orm.unsettledGold.findMany({ where: { taskId, property }, take: STEP });
    const caseIds = rows.map(({ caseId }) => caseId);
    const { name } = await db.orm.task.findUniqueOrThrow({ where: { id: taskId }, select: { name: true } });
    const task = (await loadTask(db, name))!;
    await db.transaction(async (tx) => {
      await settleGold(tx, task, property, caseIds);
      await dropImportedDraws(tx, task, property, await voidedDraws(tx, task, property, caseIds));
      await tx.execute`
        DELETE FROM unsettled_gold WHERE property = ${property} AND case_id = ANY(${arrayOf(caseIds, "int")})`;
    });
  }
};

/** The cases that earlier voids left in the samples of their imports. */
async function voidedDraws(tx: Tx, task: Task, property: string, caseIds: number[]) {
  const losesDraw = await randomDrawTest(tx, task);
  const live = groupBy(await tx.run(selectLiveLabels(property, caseIds)), (it) => it.caseId);
  const voided = await tx.orm.label.findMany({
    where: { caseId: { in: caseIds }, property, void: { isNot: null } },
    select: { caseId: true, importId: true },
  });
  return [...groupBy(voided, (it) => it.caseId)].flatMap(([id, gone]) =>
    losesDraw(gone, live.get(id) ?? []) ? id : [],
  );
}
