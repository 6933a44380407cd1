import { useQuery } from "@tanstack/react-query";
import type { TouchstoneError } from "@/lib/client/error";
import type { Answer } from "./api-types";
import { api } from "./client";
import { apiKey } from "./hooks";

const ADDRESS = "GET /tasks/{task}/runnables/{id}/improvement";

const isRunning = (answer?: Answer<typeof ADDRESS>) => answer?.improvement?.status === "running";

/** Follows "Improve it" closely. When it ends, the rest of the screen is read again. */
export function useImprovement(task: string, id: number) {
  const key = apiKey(ADDRESS, { task, id });
  return useQuery<Answer<typeof ADDRESS>, TouchstoneError>({
    queryKey: key,
    async queryFn({ client, signal }) {
      const before = client.getQueryData(key);
      const now = await api(ADDRESS, { task, id }, { signal });
      if (isRunning(before) && !isRunning(now))
        await client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== key[0] });
      return now;
    },
    refetchInterval: ({ state }) => (isRunning(state.data) ? 700 : 15_000),
  });
}
