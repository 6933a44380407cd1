import type { Home, HomeTask } from "@/lib/schemas/home";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { visibleTasks, type Task } from "@/lib/server/core/tasks/find-task";
import { summariseTasks } from "@/lib/server/core/tasks/get-task";
import { calibrateJudges } from "@/lib/server/evidence/calibration/calibrate-judges";
import { barsOf, toRate } from "@/lib/server/evidence/calibration/get-calibration";

/** Every task with its judges' standing and the work that waits on it. */
export const getHome = operation("read", async (context): Promise<Home> => {
  const visible = await visibleTasks(context);
  const summaries = await summariseTasks(context.db, visible);
  const tasks: HomeTask[] = [];
  for (const [index, task] of visible.entries())
    tasks.push({ ...summaries[index]!, ...(await stateOf(context, task)) });
  return { tasks };
});

async function stateOf({ db, now }: Context, task: Task) {
  const [waiting] = await db.query<[{ queued: number; disputed: number }]>`
    SELECT (SELECT count(DISTINCT case_id)::int FROM queue_items WHERE task_id = ${task.id} AND open AND NOT follow_up
        AND (sample_id IS NOT NULL OR handpicked OR held_until > ${now})
        AND EXISTS (SELECT FROM case_texts WHERE case_id = queue_items.case_id)) AS queued,
      (SELECT count(*)::int FROM gold WHERE task_id = ${task.id} AND state = 'disputed'
        AND property = ANY(${task.evaluators.map(({ property }) => property)}::text[])) AS disputed`;
  const judges = (await calibrateJudges(db, task, now)).map(({ judge, calibration, standing, classStandings }) => ({
    key: judge.key,
    property: judge.property,
    version: judge.version,
    status: standing.status,
    explanation: standing.explanation,
    calibrationAgeDays: standing.ageDays,
    tpr: toRate(calibration.overall.tpr),
    tnr: toRate(calibration.overall.tnr),
    suspended: task.state.suspended.includes(judge.key),
    classesBelow: [...classStandings].filter(([, { status }]) => status === "below").map(([name]) => name),
  }));
  return { ...waiting, bars: barsOf(task), graders: judges };
}
