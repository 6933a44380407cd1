import { useQuery } from "@tanstack/react-query";
import type { TouchstoneError } from "@/lib/client/error";
import { taskPath } from "@/lib/common/paths";
import type { Governance } from "@/lib/schemas/governance";
import type { MotionSummary, Preview } from "@/lib/schemas/motion";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import { api } from "./client";
import { useApiQuery, useCursorList } from "./hooks";

export const useMotions = (query: { task?: string; open?: boolean }) =>
  useCursorList<MotionSummary>("/motions", "motions", query);

/** The checks that a motion would face now. They are never shown from a cache, since any label can change them. */
export function usePreview(task: string, proposal: Proposal) {
  const path = taskPath(task, "motions", "preview");
  return useQuery<Preview, TouchstoneError>({
    queryKey: [path, proposal],
    queryFn: ({ signal }) => api.post<Preview>(path, proposal, { signal }),
    gcTime: 0,
  });
}

export const useGovernance = (task: string) =>
  useApiQuery<Governance>(taskPath(task, "governance"), undefined, { refetchInterval: 30_000 });
