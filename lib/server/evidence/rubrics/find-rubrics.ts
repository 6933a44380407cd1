import { notFound, quote } from "@/lib/common/problem";
import { newRubricSchema, type Rubric } from "@/lib/schemas/rubric";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { withNoteTexts } from "./example-notes";

type Row = { taskId: number; body: unknown; version: number; createdAt: Date };

export const readRubric = (db: Tx, { taskId, body, version, createdAt }: Row): Promise<Rubric> =>
  withNoteTexts(db, taskId, { ...newRubricSchema.parse(body), version, createdAt: createdAt.toISOString() });

/** Those of these versions that exist. */
export async function findRubrics(db: Tx, task: Task, versions: { ref: string; version?: number }[]) {
  if (!versions.length) return [];
  const rows = await db.orm.rubric.findMany({
    where: { taskId: task.id, OR: versions },
    orderBy: [{ ref: "asc" }, { version: "desc" }],
  });
  return Promise.all(rows.map((row) => readRubric(db, row)));
}

/** The version in force of each of a task's rubrics, by ref. */
export async function rubricsInForce(db: Tx, task: Task): Promise<Map<string, Rubric>> {
  return new Map((await findRubrics(db, task, task.state.rubrics)).map((rubric) => [rubric.ref, rubric]));
}

/** 0 if there is no such rubric. */
export const latestRubricVersion = (task: Task, ref: string) =>
  task.state.rubrics.find((it) => it.ref === ref)?.version ?? 0;

export const listRubrics = taskOperation("read", async ({ db, task }) => ({
  rubrics: [...(await rubricsInForce(db, task)).values()],
}));

/** Every version of one rubric, the newest first. */
export const listRubricVersions = taskOperation("read", async ({ db, task }, { ref }: { ref: string }) => {
  if (!task.state.rubrics.some((it) => it.ref === ref)) throw notFound(`${task.name} has no rubric ${quote(ref)}.`);
  return { versions: await findRubrics(db, task, [{ ref }]) };
});
