import { conflict } from "@/lib/common/problem";
import type { AlertQuery, Alerts } from "@/lib/schemas/alert";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { toAlert } from "@/lib/server/core/alerts/stored-alerts";
import { visibleTasks, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Prisma } from "@/lib/server/platform/db";
import { findRow, newestRows } from "@/lib/server/platform/db/row-page";

export const listTaskAlerts = taskOperation("read", (context, query: AlertQuery) =>
  findAlerts(context, [context.task], query),
);

export const listAlerts = operation("read", async (context, query: AlertQuery) =>
  findAlerts(context, await visibleTasks(context), query),
);

async function findAlerts({ db }: Context, tasks: Task[], { state, evaluator, ...page }: AlertQuery): Promise<Alerts> {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const where = { taskId: { in: [...byId.keys()] }, openKey: state === "open" ? { not: null } : null, evaluator };
  const { rows, nextCursor } = await newestRows(page, (id, order) =>
    db.orm.alert.findMany({ where: { ...where, id }, ...order }),
  );
  return { alerts: rows.map((row) => toAlert(row, byId.get(row.taskId)!)), nextCursor };
}

type Named = { alert: string };

/** Says that someone is on it. The alert stays open for as long as its cause lasts. */
export const acknowledgeAlert = taskOperation("alerts.manage", (context, { alert }: Named) =>
  acknowledge(context, alert, ({ id }) => ({ id })),
);

/** Acknowledges an alert, and every open one that shares its cause. */
export const acknowledgeProblem = taskOperation("alerts.manage", (context, { alert }: Named) =>
  acknowledge(context, alert, ({ taskId, cause }) => ({ taskId, cause, closedAt: null })),
);

async function acknowledge(
  { db, task, actor, now }: TaskContext,
  alert: string,
  which: (row: Prisma.AlertModel) => Prisma.AlertWhereInput,
) {
  const find = () => findRow("alert", alert, (id) => db.orm.alert.findFirst({ where: { id, taskId: task.id } }));
  const row = await find();
  if (row.closedAt) throw conflict("alert_closed", "This alert has already closed by itself.");
  const data = { acknowledgedAt: now, acknowledgedBy: actor.name };
  await db.orm.alert.updateMany({ where: { ...which(row), acknowledgedAt: null }, data });
  return toAlert(await find(), task);
}
