import { LIMITS } from "@/lib/common/limits";
import { isGoverned } from "@/lib/rules/declaration-change";
import { lowestPosition } from "@/lib/rules/task-state";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { TaskDetail, TaskSummary } from "@/lib/schemas/task";
import { operation } from "@/lib/server/core/access/operation";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { visibleTasks, type Task } from "./find-task";
import { taskOperation } from "./task-operation";

export const listTasks = operation("read", async (context) => ({
  tasks: await summariseTasks(context.db, await visibleTasks(context)),
}));

export const getTask = taskOperation("read", async ({ db, task }): Promise<TaskDetail> => {
  const { declaration, policy, suspended, latestVersion } = task.state;
  const [summary] = await summariseTasks(db, [task]);
  const [seen] = await db.query<[{ classes: string[]; scopes: string[]; workers: string[] }]>`
    SELECT ARRAY(SELECT DISTINCT class FROM case_days WHERE task_id = ${task.id} AND class <> '' ORDER BY 1 LIMIT ${LIMITS.classesPerTask}) AS classes,
      ARRAY(SELECT DISTINCT scope FROM case_days WHERE task_id = ${task.id} AND scope <> '' ORDER BY 1 LIMIT 500) AS scopes,
      ARRAY(SELECT DISTINCT worker FROM case_days WHERE task_id = ${task.id} AND worker <> '' ORDER BY 1 LIMIT 500) AS workers`;
  const [has] = await db.query<[TaskDetail["has"]]>`
    SELECT EXISTS (SELECT FROM labels WHERE task_id = ${task.id}) AS labels,
      EXISTS (SELECT FROM samples WHERE task_id = ${task.id}) OR EXISTS (SELECT FROM queue_items WHERE task_id = ${task.id} AND open) AS samples,
      EXISTS (SELECT FROM gold WHERE task_id = ${task.id} AND state = 'disputed') AS disputes,
      EXISTS (SELECT FROM suites WHERE task_id = ${task.id}) AS suites,
      EXISTS (SELECT FROM motions WHERE task_id = ${task.id}) AS motions`;
  return {
    ...summary!,
    ...seen,
    has,
    policy,
    policyVersion: task.state.policyVersion,
    archived: task.state.archived,
    replaced: task.state.predecessors.map(({ predecessor }) => predecessor),
    governed: isGoverned(task.state),
    latestVersion,
    declaration,
    evaluators: declaration.evaluators.map((it) => ({
      key: keyOf(it),
      suspended: suspended.includes(keyOf(it)),
      ...it,
    })),
  };
});

/** How many cases each task has, by its id. One with none is left out. */
export async function countCases(db: Tx, tasks: Task[]): Promise<Map<number, number>> {
  const ids = tasks.map(({ id }) => id);
  const rows = await db.query<{ id: number; cases: number }[]>`
    SELECT task_id AS id, sum(cases)::int AS cases FROM case_days WHERE task_id = ANY(${arrayOf(ids, "int")}) GROUP BY 1`;
  return new Map(rows.map(({ id, cases }) => [id, cases]));
}

export const summariseTask = ({ id, name, state, simulated }: Task, caseCounts: Map<number, number>): TaskSummary => ({
  task: name,
  description: state.declaration.description,
  version: state.declaration.version,
  status: state.status,
  position: lowestPosition(state),
  positions: state.positions,
  simulated,
  caseCount: caseCounts.get(id) ?? 0,
});

export async function summariseTasks(db: Tx, tasks: Task[]): Promise<TaskSummary[]> {
  const caseCounts = await countCases(db, tasks);
  return tasks.map((task) => summariseTask(task, caseCounts));
}
