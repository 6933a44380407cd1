import type { Alert } from "@/lib/schemas/alert";
import type { Inbox } from "@/lib/schemas/notification";
import { taskPath, type Query } from "./client";
import { useApiQuery, useCursorList } from "./hooks";

/** A task's alerts or, with no task, those of all. */
export const useAlerts = (task: string | undefined, query?: Query) =>
  useCursorList<Alert>(task ? taskPath(task, "alerts") : "/alerts", "alerts", query);

export const useUnreadCount = () =>
  useApiQuery<Inbox>("/inbox", { limit: 1 }, { refetchInterval: 60_000 }).data?.unread ?? 0;
