import { useQuery } from "@tanstack/react-query";
import type { TouchstoneError } from "@/lib/client/error";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import type { Answer, QueryOf } from "./api-types";
import { api } from "./client";
import { useApiQuery, useCursorList } from "./hooks";

export const useMotions = (query: QueryOf<"GET /motions">) => useCursorList("GET /motions", "motions", query);

/** The checks that a motion would face now. They are never shown from a cache, since any label can change them. With null it waits. */
export function usePreview(task: string, proposal: Proposal | null, refetchInterval?: number) {
  return useQuery<Answer<"POST /tasks/{task}/motions/preview">, TouchstoneError>({
    queryKey: ["motion preview", task, proposal],
    queryFn: ({ signal }) => api("POST /tasks/{task}/motions/preview", { task, ...proposal! }, { signal }),
    enabled: proposal !== null,
    gcTime: 0,
    refetchInterval,
  });
}

export const useGovernance = (task: string) =>
  useApiQuery("GET /tasks/{task}/governance", { task }, { refetchInterval: 30_000 });
