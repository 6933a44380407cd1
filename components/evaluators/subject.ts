import { taskPath } from "@/lib/common/paths";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { TaskDetail } from "@/lib/schemas/task";

/** What each part of an evaluator's page is about. */
export type Subject = { task: TaskDetail; runnable: RunnableView };

/** Its place in the API. */
export const pathOf = ({ task, runnable }: Subject, ...rest: string[]) =>
  taskPath(task.task, "runnables", runnable.id, ...rest);
