import type { DerivedJudges } from "@/lib/rules/runner/derived-judges";
import { methodSchema } from "@/lib/schemas/method";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { PREPARED, type Tx } from "@/lib/server/platform/db";

/** The cascades and threshold versions of the declaration in force. */
export async function findDerived(db: Tx, task: Task): Promise<DerivedJudges> {
  const rows = await db.query<{ key: string; method: unknown }[]>`
    ${PREPARED} SELECT key, method FROM runnables
    WHERE task_id = ${task.id} AND status = 'registered' AND method ->> 'kind' IN ('cascade', 'threshold') ORDER BY id`;
  const derived: DerivedJudges = new Map();
  for (const row of rows.filter(({ key }) => task.evaluators.some((it) => it.key === key))) {
    const method = methodSchema.parse(row.method);
    if (method.kind === "cascade" || method.kind === "threshold") derived.set(row.key, method);
  }
  return derived;
}
