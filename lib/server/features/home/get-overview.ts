import { overviewRows, toView } from "@/lib/rules/dashboards/overview-rows";
import { needsAttention, worstTasksFirst } from "@/lib/rules/dashboards/task-health";
import { verdictCount } from "@/lib/rules/dashboards/verdict-rates";
import type { Overview, OverviewQuery, TaskTriage } from "@/lib/schemas/dashboard";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { visibleTasks } from "@/lib/server/core/tasks/find-task";
import { countCases, summariseTask } from "@/lib/server/core/tasks/get-task";
import { countWaiting } from "./get-home";
import { readProgress } from "./get-progress";
import { countRecentVerdicts, readBriefs, readHealth, type Brief } from "./read-health";

/** The table of tasks and judges. It is filtered and sorted on briefs, and only the tasks in its first rows are read whole. */
export const getOverview = operation("read", async (context, query: OverviewQuery): Promise<Overview> => {
  const all = worstTasksFirst(await readBriefs(context, await visibleTasks(context)));
  const rows = overviewRows(query.sort === "abstained" ? await withUndecided(context, all) : all, toView(query));
  const inRows = new Set(rows.slice(0, query.rows).map(({ task }) => task.task));
  const shown = all.filter(({ task }) => inRows.has(task));

  const tasks = shown.map(({ source }) => source);
  const cases = await countCases(context.db, tasks);
  const healthOf = await readHealth(context, tasks);
  const waitingOn = await countWaiting(context, tasks);
  const progressOf = await readProgress(context, tasks);
  return {
    tasks: shown.map((brief) => {
      const facts = { ...summariseTask(brief.source, cases), ...waitingOn(brief.source), ...healthOf(brief) };
      return { ...facts, progress: progressOf(brief.source, facts) };
    }),
    attention: all.filter(needsAttention).map(toTriage),
    totals: { tasks: all.length, simulated: all.filter(({ simulated }) => simulated).length, rows: rows.length },
  };
});

/** The one order that takes every judge's traffic. */
async function withUndecided(context: Context, briefs: Brief[]): Promise<Brief[]> {
  const recentOf = await countRecentVerdicts(
    context,
    briefs.map(({ source }) => source),
  );
  return briefs.map((brief) => ({
    ...brief,
    graders: brief.graders.map((judge) => {
      const recent = recentOf(judge.source.judge);
      const verdicts = verdictCount(recent);
      return { ...judge, undecidedRate: { estimate: verdicts ? (recent.abstained + recent.error) / verdicts : null } };
    }),
  }));
}

const toTriage = ({ task, simulated, reviewOverdue, alerts, checks, graders }: Brief): TaskTriage => ({
  task,
  simulated,
  reviewOverdue,
  alerts,
  checks,
  graders: graders.map(({ key, property, authority, status, suspended, muted, alarmStands, classesBelow }) => ({
    key,
    property,
    authority,
    status,
    suspended,
    muted,
    alarmStands,
    classesBelow,
  })),
});
