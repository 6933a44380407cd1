import { useQuery } from "@tanstack/react-query";
import type { TouchstoneError } from "@/lib/client/error";
import { taskPath } from "@/lib/common/paths";
import type { Rubric } from "@/lib/schemas/rubric";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { SuiteList } from "@/lib/schemas/suite";
import { api } from "./client";
import { useApiQuery } from "./hooks";

export const useRubrics = (task: string) => useApiQuery<{ rubrics: Rubric[] }>(taskPath(task, "rubrics"));

export const useSuites = (task: string) => useApiQuery<SuiteList>(taskPath(task, "suites"));

export const useRunnables = (task: string) =>
  useApiQuery<{ runnables: RunnableView[] }>(taskPath(task, "runnables"), undefined, { refetchInterval: 10_000 });

const stageOf = ({ run }: RunnableView) => `${run?.createdAt} ${run?.status}`;

/** Follows a run closely. Its end is shown only once the rest of the screen has been read again. */
export function useRunnable(task: string, id: string) {
  const path = taskPath(task, "runnables", id);
  return useQuery<RunnableView, TouchstoneError>({
    queryKey: [path],
    async queryFn({ client, signal }) {
      const [before, now] = [client.getQueryData<RunnableView>([path]), await api.get<RunnableView>(path, { signal })];
      if (before && stageOf(before) !== stageOf(now) && now.run?.status !== "running")
        await client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== path });
      return now;
    },
    refetchInterval: ({ state }) => (state.data?.run?.status === "running" ? 700 : 15_000),
  });
}
