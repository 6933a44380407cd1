import { notFound, quote } from "@/lib/common/problem";
import { newRubricSchema, type Rubric } from "@/lib/schemas/rubric";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";

export const toRubric = (row: { body: unknown; version: number; createdAt: Date }): Rubric => ({
  ...newRubricSchema.parse(row.body),
  version: row.version,
  createdAt: row.createdAt.toISOString(),
});

/** The version in force of each of a task's rubrics, by ref. */
export async function rubricsInForce(db: Tx, task: Task): Promise<Map<string, Rubric>> {
  if (!task.state.rubrics.length) return new Map();
  const rows = await db.orm.rubric.findMany({
    where: { taskId: task.id, OR: task.state.rubrics },
    orderBy: { ref: "asc" },
  });
  return new Map(rows.map((row) => [row.ref, toRubric(row)]));
}

export const listRubrics = taskOperation("read", async ({ db, task }) => ({
  rubrics: [...(await rubricsInForce(db, task)).values()],
}));

/** Every version of one rubric, the newest first. */
export const listRubricVersions = taskOperation("read", async ({ db, task }, { ref }: { ref: string }) => {
  if (!task.state.rubrics.some((it) => it.ref === ref)) throw notFound(`${task.name} has no rubric ${quote(ref)}.`);
  const rows = await db.orm.rubric.findMany({ where: { taskId: task.id, ref }, orderBy: { version: "desc" } });
  return { versions: rows.map(toRubric) };
});
