import { taskPath } from "./client";
import { useApiQuery, useCursorList } from "./hooks";
import { useRouteParam } from "./url";

interface TaskView {
  task: string;
  description: string | null;
  version: number;
  status: string;
  position: "manual" | "hitl" | "hotl" | "autonomous";
  simulated: boolean;
  caseCount: number;
}

/** The task whose page this is. */
export const useTaskName = () => useRouteParam("task");

export const useTask = (task: string) => useApiQuery<TaskView>(taskPath(task));

/** The tasks that this person may see. */
export const useTasks = () => useCursorList<TaskView>("/tasks", "tasks");
