import { scorerOf } from "@/lib/rules/runner/derived-judges";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { findDerived } from "@/lib/server/work/training/find-derived";
import type { Undone } from "./imported-rows";
import { removeVerdicts } from "./remove-verdicts";

const lacks = (caseId: Prisma.Sql, evaluatorId: number) =>
  Prisma.sql`NOT EXISTS (SELECT FROM verdicts w WHERE w.case_id = ${caseId} AND w.evaluator_id = ${evaluatorId} OFFSET 0)`;

/**
 * Of cases that have just lost verdicts, removes what cascades and threshold versions made of those. Each then waits for
 * its stage again, so the corrected file's verdicts are followed.
 */
export async function removeDerivedVerdicts(tx: Tx, task: Task, { ownRun }: Undone, caseIds: number[]) {
  const derived = await findDerived(tx, task);
  if (!caseIds.length || !derived.size) return;
  // The undo may already have taken a stage out of the declaration.
  const evaluators = await tx.orm.evaluator.findMany({ where: { taskId: task.id }, select: { id: true, key: true } });
  const idOf = (key: string) => evaluators.find((it) => it.key === key)?.id ?? 0;
  for (const [key, method] of derived) {
    const isOwn = Prisma.sql`v.evaluator_id = ${idOf(key)}`;
    if (method.kind === "threshold") {
      await removeVerdicts(tx, caseIds, Prisma.sql`${isOwn} AND ${lacks(Prisma.sql`v.case_id`, idOf(method.of))}`);
      continue;
    }
    const [first, second, caseId] = [idOf(method.first), idOf(scorerOf(derived, method.then)), Prisma.sql`s.case_id`];
    // A cascade runs the console's own classifier itself, and needs no verdict of it.
    const lacksFirst = ownRun.includes(first) ? Prisma.sql`false` : lacks(caseId, first);
    const waiting = await tx.query<{ id: number }[]>`
      UPDATE cascade_steps s SET waits_for = CASE WHEN ${lacksFirst} THEN ${first}::int ELSE ${second}::int END,
        passed_on = NOT ${lacksFirst}
      WHERE runnable_id = (SELECT id FROM runnables WHERE task_id = ${task.id} AND key = ${key})
        AND case_id = ANY(${arrayOf(caseIds, "int")}) AND (${lacksFirst} OR (passed_on AND ${lacks(caseId, second)}))
      RETURNING case_id AS id`;
    const ids = waiting.map(({ id }) => id);
    await removeVerdicts(tx, ids, isOwn);
  }
}
