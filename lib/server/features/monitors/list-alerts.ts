import { conflict } from "@/lib/common/problem";
import type { Alert, AlertQuery, Alerts } from "@/lib/schemas/alert";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { visibleTasks, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Prisma } from "@/lib/server/platform/db";
import { findRow, newestRows } from "@/lib/server/platform/db/row-page";

export const listTaskAlerts = taskOperation("read", (context, query: AlertQuery) =>
  findAlerts(context, [context.task], query),
);

export const listAlerts = operation("read", async (context, query: AlertQuery) =>
  findAlerts(context, await visibleTasks(context), query),
);

async function findAlerts({ db }: Context, tasks: Task[], { state, evaluator, ...page }: AlertQuery): Promise<Alerts> {
  const names = new Map(tasks.map(({ id, name }) => [id, name]));
  const where = { taskId: { in: [...names.keys()] }, openKey: state === "open" ? { not: null } : null, evaluator };
  const { rows, nextCursor } = await newestRows(page, (id, order) =>
    db.orm.alert.findMany({ where: { ...where, id }, ...order }),
  );
  return { alerts: rows.map((row) => toAlert(row, names.get(row.taskId)!)), nextCursor };
}

/** Says that someone is on it. The alert stays open for as long as its cause lasts. */
export const acknowledgeAlert = taskOperation("alerts.manage", async (context, { alert }: { alert: string }) => {
  const { db, task, actor, now } = context;
  const find = () => findRow("alert", alert, (id) => db.orm.alert.findFirst({ where: { id, taskId: task.id } }));
  const { id, closedAt } = await find();
  if (closedAt) throw conflict("alert_closed", "This alert has already closed by itself.");
  const data = { acknowledgedAt: now, acknowledgedBy: actor.name };
  await db.orm.alert.updateMany({ where: { id, acknowledgedAt: null }, data });
  return toAlert(await find(), task.name);
});

const toAlert = (row: Prisma.AlertModel, task: string): Alert => ({
  id: row.id,
  task,
  kind: row.kind as Alert["kind"],
  severity: row.severity as Alert["severity"],
  evaluator: row.evaluator,
  class: row.class,
  title: row.title,
  message: row.message,
  nextStep: { label: row.stepLabel, href: row.stepHref },
  openedAt: row.openedAt.toISOString(),
  acknowledged: row.acknowledgedAt && { at: row.acknowledgedAt.toISOString(), by: row.acknowledgedBy! },
  closedAt: row.closedAt?.toISOString() ?? null,
});
