import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import type { Rubric } from "@/lib/schemas/rubric";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { SuiteList } from "@/lib/schemas/suite";
import { taskPath } from "./client";
import { useApiQuery } from "./hooks";

export const useRubrics = (task: string) => useApiQuery<{ rubrics: Rubric[] }>(taskPath(task, "rubrics"));

export const useSuites = (task: string) => useApiQuery<SuiteList>(taskPath(task, "suites"));

export const useRunnables = (task: string) =>
  useApiQuery<{ runnables: RunnableView[] }>(taskPath(task, "runnables"), undefined, { refetchInterval: 10_000 });

/** Follows a run closely, and reads the whole screen again when it ends. */
export function useRunnable(task: string, id: string) {
  const client = useQueryClient();
  const query = useApiQuery<RunnableView>(taskPath(task, "runnables", id), undefined, {
    refetchInterval: ({ state }) => (state.data?.run?.status === "running" ? 700 : 15_000),
  });
  const run = query.data?.run;
  const stage = query.data && `${run?.createdAt} ${run?.status}`;
  const seen = useRef(stage);
  useEffect(() => {
    if (seen.current && seen.current !== stage) void client.invalidateQueries();
    seen.current = stage;
  }, [client, stage]);
  return query;
}
