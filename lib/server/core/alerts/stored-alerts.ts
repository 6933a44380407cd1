import { isMutable } from "@/lib/rules/evaluators";
import { inPlainWords } from "@/lib/rules/plain-names";
import type { Alert } from "@/lib/schemas/alert";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Prisma, Tx } from "@/lib/server/platform/db";

export function toAlert(row: Prisma.AlertModel, task: Task): Alert {
  const { evaluator, closedAt } = row;
  return {
    id: row.id,
    task: task.name,
    kind: row.kind as Alert["kind"],
    severity: row.severity as Alert["severity"],
    cause: row.cause,
    evaluator,
    suspended: !closedAt && evaluator !== null && task.state.suspended.includes(evaluator),
    mutable: task.evaluators.some((it) => it.key === evaluator && isMutable(it)),
    class: row.class,
    title: inPlainWords(row.title),
    message: inPlainWords(row.message),
    nextStep: { label: row.stepLabel, href: row.stepHref },
    openedAt: row.openedAt.toISOString(),
    acknowledged: row.acknowledgedAt && { at: row.acknowledgedAt.toISOString(), by: row.acknowledgedBy! },
    closedAt: closedAt?.toISOString() ?? null,
  };
}

export async function openAlerts(db: Tx, task: Task): Promise<Alert[]> {
  const rows = await db.orm.alert.findMany({ where: { taskId: task.id, openKey: { not: null } } });
  return rows.map((row) => toAlert(row, task));
}
