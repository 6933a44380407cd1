import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { deleteRows, type Dependents } from "./dependent-rows";
import { PAGE } from "./imported-rows";
import type { Steps } from "./steps";

/** Takes a task out of sight and out of every schedule, and frees its name. Its rows then go in steps. */
export async function setTaskAside(tx: Tx, { id, name }: Task) {
  const where = { taskId: id };
  // No task can be given a name with a space.
  await tx.orm.task.updateMany({ where: { id }, data: { name: `deleted ${id}`, deleted: true, hidden: true } });
  await tx.orm.import.updateMany({ where: { task: name }, data: { status: "undone", declaredVersion: null } });
  await tx.orm.inboxItem.deleteMany({ where: { task: name } });
  await tx.orm.sampleBudget.deleteMany({ where });
  await tx.orm.retention.deleteMany({ where });
  await tx.orm.waitingVerdict.deleteMany({ where });
  await tx.orm.runnable.updateMany({ where, data: { paused: true } });
}

export const deletionSteps = (dependents: Dependents): Steps => [
  async ({ tx, task, cursor }) => {
    const page = await tx.query<{ id: number }[]>`
      SELECT id FROM cases WHERE task_id = ${task.id} AND id > ${cursor} ORDER BY id LIMIT ${PAGE}`;
    await deleteRows(
      tx,
      dependents,
      "cases",
      "id",
      arrayOf(
        page.map(({ id }) => id),
        "int",
      ),
    );
    return page[PAGE - 1]?.id;
  },
  ({ tx, task }) => deleteRows(tx, dependents, "tasks", "id", arrayOf([task.id], "int")),
];
