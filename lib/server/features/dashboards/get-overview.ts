import { worstJudgesFirst, worstTasksFirst } from "@/lib/rules/dashboards/task-health";
import { abstentionShare, addSums, countsOf, dayBefore, RECENT_DAYS } from "@/lib/rules/dashboards/verdict-rates";
import { isWatchedCheck } from "@/lib/rules/evaluators";
import { WEEK } from "@/lib/rules/monitors/traffic-findings";
import type { Overview, TaskHealth } from "@/lib/schemas/dashboard";
import { operation } from "@/lib/server/core/access/operation";
import { visibleTasks, type TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
import { toRate } from "@/lib/server/evidence/calibration/get-calibration";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { reviewSchedule } from "@/lib/server/features/monitors/task-review";

export const getOverview = operation("read", async (context): Promise<Overview> => {
  const tasks: TaskHealth[] = [];
  for (const task of await visibleTasks(context)) tasks.push(await healthOf({ ...context, task }));
  return { tasks: worstTasksFirst(tasks) };
});

export const getTaskHealth = taskOperation("read", healthOf);

async function healthOf({ db, task, now }: TaskContext): Promise<TaskHealth> {
  const { minTpr, minTnr, maxAbstentionRate, maxCalibrationAgeDays, owner } = task.state.policy;
  const sumsSince = async (days: number, evaluators: TaskEvaluator[]) => {
    const ids = evaluators.map(({ id }) => id);
    const rows = ids.length ? await sumVerdicts(db, ids, { from: new Date(dayBefore(now, days)) }) : [];
    return (id: number) => addSums(rows.filter(({ evaluatorId }) => evaluatorId === id));
  };
  const calibrated = await calibrateJudges(db, task, now);
  const checks = task.evaluators.filter(isWatchedCheck);
  const month = await sumsSince(
    RECENT_DAYS,
    calibrated.map(({ judge }) => judge),
  );
  const week = await sumsSince(WEEK, checks);
  const { reviewedAt, dueAt } = await reviewSchedule(db, task);
  const run = await db.orm.monitorRun.findUnique({ where: { taskId: task.id } });
  const open = await db.orm.alert.groupBy({
    by: ["severity"],
    where: { taskId: task.id, openKey: { not: null } },
    _count: true,
  });
  const openAt = (severity: string) => open.find((row) => row.severity === severity)?._count ?? 0;
  return {
    task: task.name,
    simulated: task.simulated,
    owner,
    reviewedAt: reviewedAt?.toISOString() ?? null,
    reviewDueAt: dueAt?.toISOString() ?? null,
    reviewOverdue: dueAt !== null && dueAt < now,
    checkedAt: run?.at.toISOString() ?? null,
    alerts: { critical: openAt("critical"), warning: openAt("warning") },
    bars: { minTpr, minTnr, maxAbstentionRate, maxCalibrationAgeDays },
    graders: worstJudgesFirst(
      calibrated.map(({ judge: { id, key, authority }, standing, calibration }) => ({
        key,
        authority,
        suspended: task.state.suspended.includes(key),
        status: standing.status,
        alarmStands: calibration.drift.standingAlarm !== null,
        calibrationAgeDays: standing.ageDays,
        tpr: toRate(calibration.overall.tpr),
        tnr: toRate(calibration.overall.tnr),
        counts: calibration.overall.counts,
        recent: countsOf(month(id)),
        undecidedRate: abstentionShare(month(id)),
      })),
    ),
    checks: checks.map(({ id, key, authority }) => ({ key, authority, counts: countsOf(week(id)) })),
  };
}
