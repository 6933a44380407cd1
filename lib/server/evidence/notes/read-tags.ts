import type { TaggedCases } from "@/lib/rules/dashboards/failure-modes";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { annotatedProperty } from "./annotating";

const MAX_LISTED = 200;

/** The cases of each tag of a property. Sealed labels give none, and neither do the `hidden` cases. */
export async function readTags(db: Tx, taskId: number, property: string, hidden: Set<number>): Promise<TaggedCases> {
  const rows = await db.query<{ tag: string; cases: string }[]>`
    SELECT tag, json_agg(case_id)::text AS cases FROM working_tags
    WHERE task_id = ${taskId} AND property = ${property} AND case_id <> ALL(${arrayOf([...hidden], "int")})
    GROUP BY tag`;
  return new Map(rows.map(({ tag, cases }) => [tag, new Set(JSON.parse(cases) as number[])]));
}

/** The tags in use that the actor may see, the commonest first. */
export async function tagsInUse(context: TaskContext, property: string) {
  const tagged = await readTags(context.db, context.task.id, property, (await visibilityOf(context)).held);
  return [...tagged]
    .map(([tag, { size }]) => ({ tag, cases: size }))
    .sort((a, b) => b.cases - a.cases || a.tag.localeCompare(b.tag));
}

export const listCaseTags = taskOperation("gold.read", async (context, { property }: { property?: string }) => ({
  tags: (await tagsInUse(context, await annotatedProperty(context, property))).slice(0, MAX_LISTED),
}));
