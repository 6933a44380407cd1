import { taskPath } from "@/lib/common/paths";
import type { Erased, Erasure, Retention, RetentionChange } from "@/lib/schemas/erasure";
import { api } from "./client";
import { useApiQuery } from "./hooks";

export const useRetention = () => useApiQuery<{ retention: Retention[] }>("/retention");

export const setRetention = (task: string, change: RetentionChange) =>
  api.put<Retention>(taskPath(task, "retention"), change);

export const eraseCases = (task: string, erasure: Erasure) => api.post<Erased>(taskPath(task, "erasures"), erasure);
