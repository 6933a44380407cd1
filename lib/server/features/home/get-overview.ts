import { groupBy } from "@/lib/common/collections";
import { worstJudgesFirst, worstTasksFirst } from "@/lib/rules/dashboards/task-health";
import { abstentionShare, addSums, countsOf, dayBefore, RECENT_DAYS } from "@/lib/rules/dashboards/verdict-rates";
import { isJudge, isWatchedCheck } from "@/lib/rules/evaluators";
import { WEEK } from "@/lib/rules/monitors/traffic-findings";
import type { Overview, TaskHealth } from "@/lib/schemas/dashboard";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { visibleTasks, type Task, type TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { countCases, summariseTask } from "@/lib/server/core/tasks/get-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { barsOf } from "@/lib/server/evidence/calibration/get-calibration";
import { readJudgeSummaries } from "@/lib/server/evidence/calibration/judge-summaries";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { findMutes } from "@/lib/server/features/monitors/mutes";
import { reviewSchedules } from "@/lib/server/features/monitors/task-review";
import { countWaiting, toHomeJudge } from "./get-home";
import { readProgress } from "./get-progress";

/** Every task and judge, with all that a table of them shows. */
export const getOverview = operation("read", async (context): Promise<Overview> => {
  const tasks = await visibleTasks(context);
  const cases = await countCases(context.db, tasks);
  const healthOf = await readHealth(context, tasks, cases);
  const waitingOn = await countWaiting(context, tasks);
  const progressOf = await readProgress(context, tasks);
  const listed = tasks.map((task) => {
    const facts = { ...summariseTask(task, cases), ...waitingOn(task), ...healthOf(task) };
    return { ...facts, progress: progressOf(task, facts) };
  });
  return { tasks: worstTasksFirst(listed) };
});

export const getTaskHealth = taskOperation("read", async (context): Promise<TaskHealth> => {
  const { db, task } = context;
  return (await readHealth(context, [task], await countCases(db, [task])))(task);
});

/** It takes the same few statements however many tasks there are. */
async function readHealth(context: Context, tasks: Task[], cases: Map<number, number>) {
  const { db, now } = context;
  const countsSince = async (days: number, isWanted: (it: TaskEvaluator) => boolean) => {
    const ids = tasks.flatMap(({ evaluators }) => evaluators.filter(isWanted).map(({ id }) => id));
    const rows = ids.length ? await sumVerdicts(db, ids, { from: new Date(dayBefore(now, days)) }) : [];
    const byId = groupBy(rows, ({ evaluatorId }) => evaluatorId);
    return ({ id }: TaskEvaluator) => countsOf(byId.get(id)?.[0] ?? NO_VERDICTS);
  };
  const judges = await readJudgeSummaries(context, tasks, cases);
  const month = await countsSince(RECENT_DAYS, isJudge);
  const week = await countsSince(WEEK, isWatchedCheck);
  const scheduleOf = await reviewSchedules(db, tasks);
  const mutes = new Set((await findMutes(db, tasks)).map(({ task, evaluator }) => `${task} ${evaluator}`));
  const taskId = { in: tasks.map(({ id }) => id) };
  const runs = new Map((await db.orm.monitorRun.findMany({ where: { taskId } })).map((run) => [run.taskId, run.at]));
  const open = await db.orm.alert.groupBy({
    by: ["taskId", "severity"],
    where: { taskId, openKey: { not: null } },
    _count: true,
  });
  const alerts = new Map(open.map((row) => [`${row.taskId} ${row.severity}`, row._count]));

  return (task: Task): TaskHealth => {
    const { reviewedAt, dueAt } = scheduleOf(task);
    const openAt = (severity: string) => alerts.get(`${task.id} ${severity}`) ?? 0;
    return {
      task: task.name,
      simulated: task.simulated,
      owner: task.state.policy.owner,
      reviewedAt: reviewedAt?.toISOString() ?? null,
      reviewDueAt: dueAt?.toISOString() ?? null,
      reviewOverdue: dueAt !== null && dueAt < now,
      checkedAt: runs.get(task.id)?.toISOString() ?? null,
      alerts: { critical: openAt("critical"), warning: openAt("warning") },
      bars: barsOf(task),
      graders: worstJudgesFirst(
        judges.get(task.id)!.map((listed) => {
          const { alarmStands, counts, trend } = listed.summary;
          const recent = month(listed.judge);
          const traffic = { recent, undecidedRate: abstentionShare(recent) };
          const { key, authority } = listed.judge;
          const muted = mutes.has(`${task.name} ${key}`);
          return { ...toHomeJudge(listed), authority, muted, alarmStands, counts, trend, ...traffic };
        }),
      ),
      checks: task.evaluators
        .filter(isWatchedCheck)
        .map((check) => ({ key: check.key, authority: check.authority, counts: week(check) })),
    };
  };
}

const NO_VERDICTS = addSums([]);
