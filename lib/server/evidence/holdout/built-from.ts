import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { groupsOfCases } from "./case-groups";

/** The groups that gave any of these versions or drafts, or a judge that it reads, an example, training data or a threshold. */
export async function groupsBuiltFrom(db: Tx, runnableIds: number[]) {
  const rows = await db.query<{ groups: string[] }[]>`
    WITH RECURSIVE built(id) AS (
      SELECT unnest(${arrayOf(runnableIds, "int")})
      UNION SELECT stage.id FROM built JOIN runnables r ON r.id = built.id JOIN version_sources v ON v.runnable_id = r.id
        JOIN runnables stage ON stage.task_id = r.task_id AND stage.key = ANY(v.stages) AND stage.status = 'registered')
    SELECT groups FROM version_sources WHERE runnable_id IN (SELECT id FROM built)`;
  return new Set(rows.flatMap(({ groups }) => groups));
}

/** Those of these cases that are in one of these groups. */
export async function casesInGroups(db: Tx, task: Task, caseIds: number[], groups: ReadonlySet<string>) {
  if (!groups.size) return [];
  return [...(await groupsOfCases(db, task, caseIds))].flatMap(([id, group]) => (groups.has(group) ? id : []));
}
