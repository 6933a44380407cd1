import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Prisma, Tx } from "@/lib/server/platform/db";
import { announceAlerts, type Closing } from "./announce-alerts";
import { openAlerts } from "./stored-alerts";

/** Closes alerts that someone's act has ended, without waiting for the monitors, and says why. */
export async function closeAlerts(
  tx: Tx,
  context: { task: Task; now: Date },
  which: Prisma.AlertWhereInput,
  closing: Closing,
) {
  const { task, now } = context;
  const before = await openAlerts(tx, task);
  const closed = await tx.orm.alert.updateManyAndReturn({
    where: { ...which, taskId: task.id, closedAt: null },
    data: { openKey: null, closedAt: now },
    select: { id: true },
  });
  const ids = new Set(closed.map(({ id }) => id));
  if (ids.size) await announceAlerts(tx, context, { before, after: before.filter(({ id }) => !ids.has(id)), closing });
}
