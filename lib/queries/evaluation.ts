import { useQuery } from "@tanstack/react-query";
import type { TouchstoneError } from "@/lib/client/error";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { Answer } from "./api-types";
import { api } from "./client";
import { apiKey, useApiQuery } from "./hooks";

export const useRubrics = (task: string) => useApiQuery("GET /tasks/{task}/rubrics", { task });

export const useSuites = (task: string) => useApiQuery("GET /tasks/{task}/suites", { task });

export const useRunnables = (task: string) =>
  useApiQuery("GET /tasks/{task}/runnables", { task }, { refetchInterval: 10_000 });

const stageOf = ({ run, training, configDigest }: RunnableView) =>
  [run?.createdAt, run?.status, training?.status, configDigest].join();
const isBusy = ({ run, training }: RunnableView) => run?.status === "running" || training?.status === "running";

/** Follows a run or a training closely. Its end is shown only once the rest of the screen has been read again. */
export function useRunnable(task: string, id: string) {
  const key = apiKey("GET /tasks/{task}/runnables/{id}", { task, id });
  return useQuery<Answer<"GET /tasks/{task}/runnables/{id}">, TouchstoneError>({
    queryKey: key,
    async queryFn({ client, signal }) {
      const before = client.getQueryData(key);
      const now = await api("GET /tasks/{task}/runnables/{id}", { task, id }, { signal });
      if (before && stageOf(before) !== stageOf(now) && !isBusy(now))
        await client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== key[0] });
      return now;
    },
    refetchInterval: ({ state }) => (state.data && isBusy(state.data) ? 700 : 15_000),
  });
}
