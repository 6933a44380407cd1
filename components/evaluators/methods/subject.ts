import type { RunnableView } from "@/lib/schemas/runnable";
import type { TaskDetail } from "@/lib/schemas/task";

/** What each part of an evaluator's page is about. */
export type Subject = { task: TaskDetail; runnable: RunnableView };

/** The parameters of its routes in the API. */
export const paramsOf = ({ task, runnable }: Subject) => ({ task: task.task, id: runnable.id });
