import type { Finding } from "@/lib/rules/monitors/finding";
import { SYSTEM } from "@/lib/rules/permissions";
import type { MonitorRun } from "@/lib/schemas/alert";
import { governTask } from "@/lib/server/core/ledger/record";
import { findTask } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { storeJudgeSummaries } from "@/lib/server/evidence/calibration/judge-summaries";
import { refreshStandings } from "@/lib/server/evidence/calibration/standings";
import { closeStaleMotions, demoteOnEscapes, promoteWhenDue } from "@/lib/server/governance/authority/automatic-steps";
import { watchEscapes } from "@/lib/server/governance/authority/escapes";
import { settleHolds } from "@/lib/server/governance/gate/settle-holds";
import { suspendFailingJudges } from "@/lib/server/governance/suspension/suspend-judges";
import { defineJob, noPayload } from "@/lib/server/platform/jobs/define-job";
import { log } from "@/lib/server/platform/log/log";
import { withoutMuted } from "./mutes";
import { reconcileAlerts } from "./reconcile-alerts";
import { watchCascades } from "./watch-cascades";
import { watchJudges } from "./watch-judges";
import { watchLabels } from "./watch-labels";
import { watchPeople } from "./watch-people";
import { watchRunners } from "./watch-runners";
import { watchTraffic } from "./watch-traffic";

/** What is done to a task first, in this order. Each step sees the task as the one before left it. */
const steps: ((context: TaskContext) => Promise<unknown>)[] = [
  refreshStandings,
  suspendFailingJudges,
  demoteOnEscapes,
  promoteWhenDue,
  closeStaleMotions,
  settleHolds,
  storeJudgeSummaries,
];

/** What these find becomes the task's open alerts. They only read. */
const monitors: ((context: TaskContext) => Promise<Finding[]>)[] = [
  watchJudges,
  watchTraffic,
  watchCascades,
  watchPeople,
  watchEscapes,
  watchLabels,
  watchRunners,
];

/** Whoever asks for a run, what it does is done by Touchstone itself, and the ledger says so. */
export const runMonitors = taskOperation("alerts.manage", async ({ db, now, task }): Promise<MonitorRun> => {
  const asSystem = { db, now, actor: SYSTEM };
  const current = async () => ({ ...asSystem, task: await findTask(asSystem, task.name) });
  const { gold: revision } = await db.orm.taskRevision.findUniqueOrThrow({ where: { taskId: task.id } });
  for (const step of steps) await step(await current());

  const context = await current();
  const findings: Finding[][] = [];
  for (const monitor of monitors) findings.push(await monitor(context));

  // The ledger's lock has runs, mutes and suspensions change alerts and notices one at a time.
  return governTask(context, async (tx, latest) => {
    // If a later run has finished, these findings are outdated.
    const isLatest = await tx.execute`
      INSERT INTO monitor_runs (task_id, at, revision) VALUES (${task.id}, ${now}, ${revision})
      ON CONFLICT (task_id) DO UPDATE SET at = excluded.at, revision = excluded.revision
      WHERE monitor_runs.at <= excluded.at OR monitor_runs.at > excluded.at + interval '1 hour'`;
    if (isLatest)
      return reconcileAlerts(tx, { ...context, task: latest }, await withoutMuted(tx, latest, findings.flat()));
    return { opened: 0, closed: 0, open: await tx.orm.alert.count({ where: { taskId: task.id, closedAt: null } }) };
  });
});

/** Each task is checked every five minutes, and within a minute of a change to its gold. */
export const monitorTasks = defineJob({
  name: "monitor-tasks",
  lane: "upkeep",
  payload: noPayload,
  cron: "* * * * *",
  async run({ db, now, signal }) {
    const due = await db.query<{ name: string }[]>`
      SELECT t.name FROM tasks t JOIN task_revisions r ON r.task_id = t.id LEFT JOIN monitor_runs m ON m.task_id = t.id
      WHERE NOT t.hidden AND NOT t.state @> '{"archived": true}' AND (m.at IS NULL OR m.revision <> r.gold
        OR m.at NOT BETWEEN ${now}::timestamptz - interval '270 seconds' AND ${now}::timestamptz + interval '1 hour')
      ORDER BY m.at NULLS FIRST`;
    for (const { name: task } of due) {
      signal.throwIfAborted();
      await runMonitors({ db, now, actor: SYSTEM }, { task }).catch((err: unknown) =>
        log.error({ err, task }, "A task's monitors failed"),
      );
    }
  },
});
