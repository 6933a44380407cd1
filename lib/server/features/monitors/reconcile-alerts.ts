import { findingKey, type Finding } from "@/lib/rules/monitors/finding";
import { causeOf } from "@/lib/rules/monitors/problems";
import type { MonitorRun } from "@/lib/schemas/alert";
import { announceAlerts } from "@/lib/server/core/alerts/announce-alerts";
import { openAlerts, toAlert } from "@/lib/server/core/alerts/stored-alerts";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";

/** What may change while an alert stays open. */
const wording = ({
  kind,
  evaluator,
  cause = causeOf(kind, evaluator),
  severity,
  title,
  message,
  nextStep,
}: Finding) => ({
  cause,
  severity,
  title,
  message,
  stepLabel: nextStep.label,
  stepHref: nextStep.href,
});

/** Makes the task's open alerts equal to these findings, and announces what changed. The caller has locked the ledger. */
export async function reconcileAlerts(tx: Tx, context: TaskContext, findings: Finding[]): Promise<MonitorRun> {
  const { task, now } = context;
  const found = new Map(findings.map((finding) => [findingKey(finding), finding]));
  const open = await tx.orm.alert.findMany({ where: { taskId: task.id, openKey: { not: null } } });

  const ended = open.filter(({ openKey }) => !found.has(openKey!)).map(({ id }) => id);
  await tx.orm.alert.updateMany({ where: { id: { in: ended } }, data: { openKey: null, closedAt: now } });

  const fresh = new Map(found);
  let reworded = 0;
  for (const alert of open) {
    const finding = found.get(alert.openKey!);
    fresh.delete(alert.openKey!);
    const data = finding && wording(finding);
    if (data && Object.entries(data).some(([field, value]) => alert[field as keyof typeof data] !== value)) {
      reworded += (await tx.orm.alert.updateMany({ where: { id: alert.id }, data })).count;
    }
  }

  await tx.orm.alert.createMany({
    data: [...fresh].map(([openKey, finding]) => {
      const about = { kind: finding.kind, evaluator: finding.evaluator, class: finding.class };
      return { taskId: task.id, openKey, ...about, ...wording(finding), openedAt: now };
    }),
  });
  if (fresh.size + ended.length + reworded) {
    await announceAlerts(tx, context, {
      before: open.map((row) => toAlert(row, task)),
      after: await openAlerts(tx, task),
      closing: { because: "The latest check no longer finds this." },
    });
  }
  return { opened: fresh.size, closed: ended.length, open: found.size };
}
