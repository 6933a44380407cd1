import { groupBy } from "@/lib/common/collections";
import { progressOf, type ProgressFacts } from "@/lib/rules/task-progress";
import { whyStale } from "@/lib/rules/governance/staleness";
import type { Progress } from "@/lib/schemas/home";
import type { Context } from "@/lib/server/core/access/operation";
import { mayStillVote } from "@/lib/server/core/people/voters";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { countCases, summariseTask } from "@/lib/server/core/tasks/get-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import { readJudgeSummaries } from "@/lib/server/evidence/calibration/judge-summaries";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { countWaiting, toHomeJudge } from "./get-home";

export const getProgress = taskOperation("read", async (context): Promise<Progress> => {
  const { db, task } = context;
  const cases = await countCases(db, [task]);
  const judges = (await readJudgeSummaries(context, [task])).get(task.id)!;
  const waitingOn = await countWaiting(context, [task]);
  const graders = judges.map(toHomeJudge);
  return (await readProgress(context, [task]))(task, { ...summariseTask(task, cases), ...waitingOn(task), graders });
});

/** Reads what a list of tasks does not already know, in a few statements however many there are. */
export async function readProgress({ db, actor }: Context, tasks: Task[]) {
  const ids = tasks.map(({ id }) => id);
  // The order keeps each lookup on the index. If one task holds most of the gold, the planner scans it all for each other.
  const labelled = await db.query<{ id: number }[]>`
    SELECT id FROM unnest(${arrayOf(ids, "int")}) AS t(id)
    WHERE (SELECT true FROM gold WHERE task_id = t.id AND state IN ('pass', 'fail') ORDER BY property, state LIMIT 1)`;
  const hasGold = new Set(labelled.map(({ id }) => id));
  const open = await db.orm.motion.findMany({
    where: { taskId: { in: ids }, status: "open" },
    omit: { citedLabels: true },
    include: { votes: { select: { userId: true } } },
    orderBy: { id: "asc" },
  });
  const motions = groupBy(open, ({ taskId }) => taskId);
  return ({ id, state }: Task, known: Omit<ProgressFacts, "policy" | "hasGold" | "openMotion" | "replaced">) => {
    const motion = motions.get(id)?.find((it) => !whyStale(it, state));
    return progressOf({
      ...known,
      policy: state.policy,
      hasGold: hasGold.has(id),
      openMotion: motion ? { id: motion.id, isForOthers: !mayStillVote(actor.id, motion) } : null,
      replaced: state.predecessors.map(({ predecessor }) => predecessor),
    });
  };
}
