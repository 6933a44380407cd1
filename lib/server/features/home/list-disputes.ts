import type { Disputes } from "@/lib/schemas/home";
import { operation } from "@/lib/server/core/access/operation";
import { visibleTasks } from "@/lib/server/core/tasks/find-task";
import { raterOf } from "@/lib/server/evidence/gold/readers";
import { rulingRights } from "@/lib/server/evidence/gold/who-may-rule";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** The open disputes of each task and property, less those that this owner must leave to another. */
export const listDisputes = operation("gold.manage", async (context): Promise<Disputes> => {
  const { db, actor } = context;
  const tasks = new Map((await visibleTasks(context)).map((task) => [task.id, task]));
  const rows = await db.query<{ taskId: number; property: string; open: number; ownCases: number[] | null }[]>`
    SELECT task_id AS "taskId", property, count(*)::int AS open,
      json_agg(case_id) FILTER (WHERE EXISTS (SELECT FROM labels l
        WHERE l.case_id = g.case_id AND l.property = g.property AND l.rater = ${raterOf(actor.id)})) AS "ownCases"
    FROM gold g WHERE task_id = ANY(${arrayOf([...tasks.keys()], "int")}) AND state = 'disputed'
    GROUP BY 1, 2 ORDER BY 1, 2`;
  const disputes: Disputes["disputes"] = [];
  for (const { taskId, property, open, ownCases } of rows) {
    const task = tasks.get(taskId)!;
    if (!task.evaluators.some((it) => it.property === property)) continue;
    const rightTo = ownCases && (await rulingRights(db, task, actor.id, property, ownCases));
    const cases = open - (rightTo ? ownCases.filter((id) => rightTo(id) === "barred").length : 0);
    if (cases) disputes.push({ task: task.name, property, cases });
  }
  const simulated = new Set([...tasks.values()].flatMap((task) => (task.simulated ? task.name : [])));
  const place = ({ task }: { task: string }) => Number(simulated.has(task));
  return { disputes: disputes.sort((a, b) => place(a) - place(b) || b.cases - a.cases) };
});
