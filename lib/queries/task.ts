import { taskPath } from "@/lib/common/paths";
import type { TaskDetail, TaskSummary } from "@/lib/schemas/task";
import { useApiQuery, useCursorList } from "./hooks";
import { useRouteParam } from "./url";

/** The task whose page this is. */
export const useTaskName = () => useRouteParam("task");

export const useTask = (task: string) => useApiQuery<TaskDetail>(taskPath(task));

/** The tasks that this person may see. */
export const useTasks = () => useCursorList<TaskSummary>("/tasks", "tasks");
