import { groupBy } from "@/lib/common/collections";
import type { Home, HomeTask } from "@/lib/schemas/home";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { visibleTasks, type Task } from "@/lib/server/core/tasks/find-task";
import { countCases, summariseTask } from "@/lib/server/core/tasks/get-task";
import { barsOf } from "@/lib/server/evidence/calibration/get-calibration";
import { readJudgeSummaries, type ListedJudge } from "@/lib/server/evidence/calibration/judge-summaries";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { sum } from "@/lib/stats";

/** Every task with its judges' standing and the work that waits on it. */
export const getHome = operation("read", async (context): Promise<Home> => {
  const tasks = await visibleTasks(context);
  const cases = await countCases(context.db, tasks);
  const judges = await readJudgeSummaries(context, tasks);
  const waitingOn = await countWaiting(context, tasks);
  return {
    tasks: tasks.map((task) => ({
      ...summariseTask(task, cases),
      ...waitingOn(task),
      bars: barsOf(task),
      graders: judges.get(task.id)!.map(toHomeJudge),
    })),
  };
});

export const toHomeJudge = ({ judge, suspended, summary, standing }: ListedJudge): HomeTask["graders"][number] => ({
  key: judge.key,
  property: judge.property,
  version: judge.version,
  authority: judge.authority,
  ...standing,
  tpr: summary.tpr,
  tnr: summary.tnr,
  suspended,
  classesBelow: summary.classesBelow,
  canDraw: summary.canDraw,
});

/** The cases that wait for a label, and for a ruling, in each of these tasks. */
export async function countWaiting({ db, now }: Context, tasks: Task[]) {
  const ids = arrayOf(
    tasks.map(({ id }) => id),
    "int",
  );
  const rows = await db.query<{ id: number; property: string | null; cases: number }[]>`
    SELECT task_id AS id, NULL AS property, count(DISTINCT case_id)::int AS cases FROM queue_items
    WHERE task_id = ANY(${ids}) AND open AND NOT follow_up
      AND (sample_id IS NOT NULL OR handpicked OR held_until > ${now})
      AND EXISTS (SELECT FROM case_texts WHERE case_id = queue_items.case_id)
    GROUP BY task_id
    UNION ALL
    SELECT task_id, property, count(*)::int FROM gold WHERE task_id = ANY(${ids}) AND state = 'disputed' GROUP BY 1, 2`;
  const byTask = groupBy(rows, ({ id }) => id);
  return ({ id, evaluators }: Task) => {
    const own = byTask.get(id) ?? [];
    return {
      queued: own.find(({ property }) => property === null)?.cases ?? 0,
      disputed: sum(own, ({ property, cases }) => (evaluators.some((it) => it.property === property) ? cases : 0)),
    };
  };
}
