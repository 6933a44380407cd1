import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { propertyOf } from "@/lib/server/features/cases/filter-cases";

/** The property that was asked for, or else the one with the most gold, or else the first that people label. */
export async function chooseProperty({ db, task }: TaskContext, asked: string | undefined): Promise<string> {
  if (asked) return propertyOf(task, { property: asked })!;
  const labelled = task.evaluators.filter(({ technique }) => technique === "human");
  const declared = [...new Set((labelled.length ? labelled : task.evaluators).map(({ property }) => property))];
  if (declared.length === 1) return declared[0]!;
  const where = { taskId: task.id, property: { in: declared } };
  const orderBy = [{ _count: { property: "desc" } }, { property: "asc" }] as const;
  const [most] = await db.orm.gold.groupBy({ by: ["property"], where, orderBy: [...orderBy], take: 1 });
  return most?.property ?? declared[0]!;
}
