import type { RulingRight } from "@/lib/schemas/case";
import { usersWithPermission } from "@/lib/server/core/people/reach";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { raterOf } from "./readers";

/**
 * Whether an owner may rule on each of these cases. One who labelled a case may only where every owner of the task did,
 * so that a small team can always settle a dispute. An imported label is its column's, not the importing owner's.
 */
export async function rulingRights(db: Tx, task: Task, ownerId: string, property: string, caseIds: number[]) {
  const owners = await db.orm.user.findMany({
    where: usersWithPermission("gold.manage", task.name),
    select: { id: true },
  });
  const raters = owners.map(({ id }) => raterOf(id));
  const labelled = await db.query<{ caseId: number; owners: number }[]>`
    SELECT case_id AS "caseId", count(DISTINCT rater)::int AS owners FROM labels
    WHERE case_id = ANY(${arrayOf(caseIds, "int")}) AND property = ${property} AND NOT adjudication
      AND rater = ANY(${arrayOf(raters, "text")})
    GROUP BY case_id HAVING bool_or(rater = ${raterOf(ownerId)})`;
  const rights = new Map<number, RulingRight>(
    labelled.map((it) => [it.caseId, it.owners < owners.length ? "barred" : "own"]),
  );
  return (caseId: number) => rights.get(caseId) ?? "independent";
}
