import type { Erasure, RetentionChange } from "@/lib/schemas/erasure";
import { api } from "./client";
import { useApiQuery } from "./hooks";

export const useRetention = () => useApiQuery("GET /retention");

export const setRetention = (task: string, change: RetentionChange) =>
  api("PUT /tasks/{task}/retention", { task, ...change });

export const eraseCases = (task: string, erasure: Erasure) => api("POST /tasks/{task}/erasures", { task, ...erasure });
