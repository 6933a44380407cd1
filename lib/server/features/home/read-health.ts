import { groupBy } from "@/lib/common/collections";
import { worstJudgesFirst } from "@/lib/rules/dashboards/task-health";
import { abstentionShare, addSums, countsOf, dayBefore, RECENT_DAYS } from "@/lib/rules/dashboards/verdict-rates";
import { isJudge, isWatchedCheck } from "@/lib/rules/evaluators";
import { WEEK } from "@/lib/rules/monitors/traffic-findings";
import type { TaskHealth } from "@/lib/schemas/dashboard";
import type { Context } from "@/lib/server/core/access/operation";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { barsOf } from "@/lib/server/evidence/calibration/get-calibration";
import { readJudgeSummaries, type ListedJudge } from "@/lib/server/evidence/calibration/judge-summaries";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { findMutes } from "@/lib/server/features/monitors/mutes";
import { reviewSchedules } from "@/lib/server/features/monitors/task-review";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { toHomeJudge } from "./get-home";

// Each of these takes the same few statements however many tasks there are.

export const getTaskHealth = taskOperation("read", async (context): Promise<TaskHealth> => {
  const [brief] = await readBriefs(context, [context.task]);
  return (await readHealth(context, [context.task]))(brief!);
});

export type Brief = Awaited<ReturnType<typeof readBriefs>>[number];

/** Just enough of each task to tell whether it needs attention, and to put it and its judges in order. */
export async function readBriefs(context: Context, tasks: Task[]) {
  const { db, now } = context;
  const judges = await readJudgeSummaries(context, tasks);
  const week = await countVerdicts(context, tasks, WEEK, isWatchedCheck);
  const scheduleOf = await reviewSchedules(db, tasks);
  const mutes = groupBy(await findMutes(db, tasks), ({ task }) => task);
  const ids = tasks.map(({ id }) => id);
  const open = await db.query<{ id: number; alerts: TaskHealth["alerts"] }[]>`
    SELECT task_id AS id, json_build_object('critical', count(*) FILTER (WHERE severity = 'critical'),
      'warning', count(*) FILTER (WHERE severity = 'warning')) AS alerts
    FROM alerts WHERE task_id = ANY(${arrayOf(ids, "int")}) AND open_key IS NOT NULL GROUP BY 1`;
  const alerts = new Map(open.map((row) => [row.id, row.alerts]));

  return tasks.map((task) => {
    const schedule = scheduleOf(task);
    const isMuted = (key: string) => mutes.get(task.name)?.some(({ evaluator }) => evaluator === key) ?? false;
    return {
      source: task,
      schedule,
      task: task.name,
      simulated: task.simulated,
      owner: task.state.policy.owner,
      reviewOverdue: schedule.dueAt !== null && schedule.dueAt < now,
      alerts: alerts.get(task.id) ?? { critical: 0, warning: 0 },
      graders: worstJudgesFirst(judges.get(task.id)!.map((listed) => briefOfJudge(listed, isMuted(listed.judge.key)))),
      checks: task.evaluators
        .filter(isWatchedCheck)
        .map((check) => ({ key: check.key, authority: check.authority, counts: week(check) })),
    };
  });
}

function briefOfJudge(source: ListedJudge, muted: boolean) {
  const { judge, suspended, summary, standing } = source;
  const { key, property, authority } = judge;
  const { alarmStands, classesBelow, tpr, tnr } = summary;
  const { status, calibrationAgeDays } = standing;
  return {
    source,
    key,
    property,
    authority,
    status,
    suspended,
    muted,
    alarmStands,
    classesBelow,
    tpr,
    tnr,
    calibrationAgeDays,
  };
}

/** Reads the rest of these tasks' health, which fills out their briefs. */
export async function readHealth(context: Context, tasks: Task[]) {
  const month = await countRecentVerdicts(context, tasks);
  const where = { taskId: { in: tasks.map(({ id }) => id) } };
  const runs = new Map((await context.db.orm.monitorRun.findMany({ where })).map((run) => [run.taskId, run.at]));
  return ({ source: task, schedule, graders, ...brief }: Brief): TaskHealth => ({
    ...brief,
    reviewedAt: schedule.reviewedAt?.toISOString() ?? null,
    reviewDueAt: schedule.dueAt?.toISOString() ?? null,
    checkedAt: runs.get(task.id)?.toISOString() ?? null,
    bars: barsOf(task),
    graders: graders.map(({ source, muted, alarmStands }) => {
      const { counts, trend } = source.summary;
      const recent = month(source.judge);
      const traffic = { recent, undecidedRate: abstentionShare(recent) };
      return { ...toHomeJudge(source), muted, alarmStands, counts, trend, ...traffic };
    }),
  });
}

export const countRecentVerdicts = (context: Context, tasks: Task[]) =>
  countVerdicts(context, tasks, RECENT_DAYS, isJudge);

const NO_VERDICTS = addSums([]);

async function countVerdicts(
  { db, now }: Context,
  tasks: Task[],
  days: number,
  isWanted: (it: TaskEvaluator) => boolean,
) {
  const ids = tasks.flatMap(({ evaluators }) => evaluators.filter(isWanted).map(({ id }) => id));
  const rows = ids.length ? await sumVerdicts(db, ids, { from: new Date(dayBefore(now, days)) }) : [];
  const byId = new Map(rows.map((row) => [row.evaluatorId, row]));
  return ({ id }: TaskEvaluator) => countsOf(byId.get(id) ?? NO_VERDICTS);
}
