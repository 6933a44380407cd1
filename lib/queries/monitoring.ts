import type { QueryOf } from "./api-types";
import { useApiQuery, useCursorList } from "./hooks";

/** A task's alerts or, with no task, those of all. */
export const useAlerts = (task: string | undefined, query?: QueryOf<"GET /alerts">) =>
  useCursorList(
    task ? "GET /tasks/{task}/alerts" : "GET /alerts",
    "alerts",
    { task: task ?? "", ...query },
    () => LIVE.refetchInterval,
  );

/** A task's muted judges or, with no task, those of all. */
export const useMutes = (task?: string) =>
  useApiQuery(task ? "GET /tasks/{task}/mutes" : "GET /mutes", { task: task ?? "" }, LIVE);

export const useUnreadCount = () =>
  useApiQuery("GET /inbox", { limit: 1 }, { refetchInterval: 60_000 }).data?.unread ?? 0;

export const SLICE_FILTERS = ["class", "scope", "worker", "from", "to"] as const;

/** Which of a task's cases a dashboard looks at, as the page's address has it. */
export type SliceFilters = Partial<Record<(typeof SLICE_FILTERS)[number], string>>;

/** The monitors run every minute, so a page left open reads again as often. */
export const LIVE = { refetchInterval: 60_000 };

export const useTaskHealth = (task: string) => useApiQuery("GET /tasks/{task}/health", { task }, LIVE);
