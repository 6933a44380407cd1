import type { Tx } from "@/lib/db";
import { notFound, quote } from "@/lib/problem";
import type { NewRubric, Rubric } from "@/lib/schemas/rubric";
import { taskOperation } from "../operation";
import type { Task } from "../tasks/find-task";

export const toRubric = (row: { body: unknown; version: number; createdAt: Date }): Rubric => ({
  ...(row.body as NewRubric),
  version: row.version,
  createdAt: row.createdAt.toISOString(),
});

/** The version in force of each of a task's rubrics, by ref. */
export async function rubricsInForce(db: Tx, task: Task): Promise<Map<string, Rubric>> {
  if (!task.state.rubrics.length) return new Map();
  const rows = await db.rubric.findMany({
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
  const rows = await db.rubric.findMany({ where: { taskId: task.id, ref }, orderBy: { version: "desc" } });
  return { versions: rows.map(toRubric) };
});
