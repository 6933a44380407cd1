import type { Home, HomeTask } from "@/lib/schemas/home";
import { calibrateGraders } from "../calibration/calibrate-graders";
import { barsOf, toRate } from "../calibration/get-calibration";
import { operation, type Context } from "../operation";
import { visibleTasks, type Task } from "../tasks/find-task";
import { summariseTasks } from "../tasks/get-task";

/** Every task with its graders' standing and the work that waits on it. */
export const getHome = operation("read", async (context): Promise<Home> => {
  const visible = await visibleTasks(context);
  const summaries = await summariseTasks(context.db, visible);
  const tasks: HomeTask[] = [];
  for (const [index, task] of visible.entries())
    tasks.push({ ...summaries[index]!, ...(await stateOf(context, task)) });
  return { tasks };
});

async function stateOf({ db, now }: Context, task: Task) {
  const [waiting] = await db.$queryRaw<[{ queued: number; disputed: number }]>`
    SELECT (SELECT count(DISTINCT case_id)::int FROM queue_items WHERE task_id = ${task.id} AND open
        AND (sample_id IS NOT NULL OR handpicked OR held_until > ${now})) AS queued,
      (SELECT count(*)::int FROM gold WHERE task_id = ${task.id} AND state = 'disputed'
        AND property = ANY(${task.evaluators.map(({ property }) => property)}::text[])) AS disputed`;
  const graders = (await calibrateGraders(db, task, now)).map(({ grader, calibration, standing, classStandings }) => ({
    key: grader.key,
    property: grader.property,
    version: grader.version,
    status: standing.status,
    explanation: standing.explanation,
    calibrationAgeDays: standing.ageDays,
    tpr: toRate(calibration.overall.tpr),
    tnr: toRate(calibration.overall.tnr),
    suspended: task.state.suspended.includes(grader.key),
    classesBelow: [...classStandings].filter(([, { status }]) => status === "below").map(([name]) => name),
  }));
  return { ...waiting, bars: barsOf(task), graders };
}
