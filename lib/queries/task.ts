import { useQuery } from "@tanstack/react-query";
import { api } from "./client";
import { apiKey, useApiQuery } from "./hooks";
import { useRouteParam } from "./url";

/** The task whose page this is. */
export const useTaskName = () => useRouteParam("task");

export const useTask = (task: string) => useApiQuery("GET /tasks/{task}", { task });

/** The tasks that this person may see. */
export const useTasks = () =>
  useQuery({
    queryKey: apiKey("GET /tasks"),
    queryFn: ({ signal }) => api("GET /tasks", {}, { signal }),
    select: ({ tasks }) => tasks,
  });
