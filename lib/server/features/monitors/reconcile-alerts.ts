import { formatCount } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { findingKey, worstFirst, type Finding } from "@/lib/rules/monitors/finding";
import type { MonitorRun } from "@/lib/schemas/alert";
import { notify } from "@/lib/server/core/notifications/notify";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";

/** One bad deploy can trip every class at once. Past this many new alerts, the rest are told in one message. */
const MAX_NOTIFICATIONS = 5;

const wording = ({ severity, title, message, nextStep }: Finding) => ({
  severity,
  title,
  message,
  stepLabel: nextStep.label,
  stepHref: nextStep.href,
});

/**
 * Makes the task's open alerts equal to these findings, and sends notifications for new ones. The caller has locked
 * the task's row of `monitor_runs`.
 */
export async function reconcileAlerts(tx: Tx, context: TaskContext, findings: Finding[]): Promise<MonitorRun> {
  const { task, now } = context;
  const found = new Map(worstFirst(findings).map((finding) => [findingKey(finding), finding]));
  const open = await tx.orm.alert.findMany({ where: { taskId: task.id, openKey: { not: null } } });

  const ended = open.filter(({ openKey }) => !found.has(openKey!)).map(({ id }) => id);
  await tx.orm.alert.updateMany({ where: { id: { in: ended } }, data: { openKey: null, closedAt: now } });

  const fresh = new Map(found);
  for (const alert of open) {
    const finding = found.get(alert.openKey!);
    fresh.delete(alert.openKey!);
    const data = finding && wording(finding);
    if (data && Object.entries(data).some(([field, value]) => alert[field as keyof typeof data] !== value)) {
      await tx.orm.alert.updateMany({ where: { id: alert.id }, data });
    }
  }

  await tx.orm.alert.createMany({
    data: [...fresh].map(([openKey, finding]) => {
      const about = { kind: finding.kind, evaluator: finding.evaluator, class: finding.class };
      return { taskId: task.id, openKey, ...about, ...wording(finding), openedAt: now };
    }),
  });
  await announce(tx, context, [...fresh.values()]);
  return { opened: fresh.size, closed: ended.length, open: found.size };
}

async function announce(tx: Tx, context: TaskContext, findings: Finding[]) {
  const audience = { task: context.task.name, to: "alerts.manage" } as const;
  const singly = findings.length > MAX_NOTIFICATIONS ? MAX_NOTIFICATIONS - 1 : findings.length;
  const rest = findings.slice(singly);
  if (rest.length) {
    await notify(tx, context, {
      ...audience,
      kind: "alert.digest",
      title: `${formatCount(rest.length)} more alerts opened`,
      message: `Among them: ${rest[0]!.title}.`,
      href: taskPath(audience.task, "drift"),
    });
  }
  // The most serious goes last, so that it is on top of an inbox.
  for (const { kind, title, message, nextStep } of findings.slice(0, singly).reverse()) {
    await notify(tx, context, { ...audience, kind: `alert.${kind}`, title, message, href: nextStep.href });
  }
}
