import type { FoundCases } from "@/lib/schemas/home";
import { operation } from "@/lib/server/core/access/operation";
import { visibleTasks } from "@/lib/server/core/tasks/find-task";

/** An id is unique only within its task, so several may have it. */
export const findCasesById = operation("cases.read", async (context, { id }: { id: string }): Promise<FoundCases> => {
  const tasks = await visibleTasks(context);
  const rows = await context.db.orm.case.findMany({ where: { externalId: id }, select: { taskId: true } });
  const holders = new Set(rows.map(({ taskId }) => taskId));
  return { cases: tasks.filter((task) => holders.has(task.id)).map(({ name }) => ({ task: name, id })) };
});
