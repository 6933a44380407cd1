import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { markedUnseen } from "@/lib/server/work/imports/attest-columns";
import { mappingOf } from "@/lib/server/work/imports/find-imports";
import { markMended } from "./steps";

/**
 * The judges whose older labels are fresh on this import's word. `heir` is another import that gave the same word, and
 * without one the labels stop being fresh when the import is undone.
 */
export async function attestedBy(db: Tx, task: Task, importId: string) {
  const judges = await db.orm.evaluator.findMany({ where: { taskId: task.id, attestingImportId: importId } });
  if (!judges.length) return [];
  const others = await db.orm.import.findMany({
    where: { task: task.name, status: "done", id: { not: importId } },
    orderBy: { seq: "asc" },
    select: { id: true, mapping: true },
  });
  const heirOf = (key: string) => others.find((it) => markedUnseen(mappingOf(it)).includes(key))?.id ?? null;
  return judges.map(({ id, key }) => ({ id, key, heir: heirOf(key) }));
}

export async function undoAttestations(tx: Tx, task: Task, importId: string) {
  const judges = await attestedBy(tx, task, importId);
  if (judges.length) await markMended(tx, task);
  for (const { id, heir } of judges) {
    await tx.orm.evaluator.updateMany({
      where: { id, attestingImportId: importId },
      data: { attestingImportId: heir, olderLabelsFresh: heir !== null },
    });
  }
}
