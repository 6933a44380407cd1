import { Box, FileText, FlaskConical, Gauge, Plus, Settings, UserRound, type LucideIcon } from "lucide-react";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath } from "@/lib/common/paths";
import type { FoundCases, Home } from "@/lib/schemas/home";
import type { Permission } from "@/lib/schemas/roles";
import type { TaskDetail, TaskSummary } from "@/lib/schemas/task";
import { NAVIGATION, SETTINGS_TABS } from "./navigation";
import { taskPages } from "./task-pages";

/** Somewhere that the command palette can jump to. It is found by its label, its place and its `keywords`. */
export type Jump = { href: string; label: string; icon: LucideIcon; place?: string; keywords?: string };

type Can = (permission: Permission) => boolean;

export const taskJumps = (tasks: TaskSummary[]): Jump[] =>
  tasks.map(({ task, simulated }) => ({ href: taskPath(task), label: task, icon: simulated ? FlaskConical : Box }));

export const judgeJumps = (tasks: Home["tasks"]): Jump[] =>
  tasks.flatMap(({ task, graders }) =>
    graders.map(({ key }) => ({
      href: taskPath(task, "judges", key),
      label: evaluatorName(key),
      icon: Gauge,
      place: task,
      keywords: key,
    })),
  );

export const caseJumps = (cases: FoundCases["cases"]): Jump[] =>
  cases.map(({ task, id }) => ({ href: taskPath(task, "cases", id), label: id, icon: FileText, place: task }));

/** The console's pages, after those of the task that is open. */
export function pageJumps(can: Can, task?: TaskDetail): Jump[] {
  const own = task
    ? taskPages(task).map((page) => ({
        ...page,
        href: taskPath(task.task) + page.path,
        icon: Box,
        place: task.task,
        keywords: page.question,
      }))
    : [];
  const pages: (Jump & { permission: Permission })[] = [
    ...own,
    ...NAVIGATION,
    { href: "/new-task", label: "New task", icon: Plus, permission: "tasks.edit" },
    ...SETTINGS_TABS.map((tab) => ({ ...tab, icon: Settings, place: "Settings" })),
    { href: "/account", label: "Account", icon: UserRound, permission: "self", keywords: "password" },
  ];
  return pages.filter(({ permission }) => can(permission));
}
