"use client";

import clsx from "clsx";
import { Plus, Search, type LucideIcon } from "lucide-react";
import { UnreadCount } from "@/components/alerts/inbox";
import { ManualLink } from "@/components/manual/manual-link";
import { ButtonLink } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Link } from "@/components/ui/link";
import { useCurrentHref } from "@/components/ui/tabs";
import { formatCount } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useCan } from "@/lib/queries/me";
import { useTasks } from "@/lib/queries/task";
import { AccountMenu } from "./account-menu";
import { taskJumps } from "./destinations";
import { NAVIGATION } from "./navigation";
import { useRecentTasks } from "./use-recent-tasks";

function Links({ links }: { links: { href: string; label: string; icon: LucideIcon }[] }) {
  const current = useCurrentHref(links.map((link) => link.href));
  return (
    <ul className="space-y-px">
      {links.map(({ href, label, icon: Icon }) => (
        <li key={href}>
          <Link
            href={href}
            aria-current={href === current ? "page" : undefined}
            className={clsx(
              "flex h-10 items-center gap-2.5 rounded-md px-2.5 font-medium -outline-offset-2 transition-colors lg:h-8",
              href === current ? "bg-subtle text-fg" : "text-muted hover:bg-subtle/60 hover:text-fg",
            )}
          >
            <Icon aria-hidden className={clsx("size-4 shrink-0", href === current && "text-accent")} />
            <span className="truncate">{label}</span>
            {href === "/inbox" && <UnreadCount />}
          </Link>
        </li>
      ))}
    </ul>
  );
}

const MOST_TASKS = 12;

/** Of many tasks, those opened last. They stay in the order of their names, so that a click moves none. */
function TaskLinks({ onSearch }: { onSearch: () => void }) {
  const can = useCan();
  const tasks = useTasks().data ?? [];
  const currentHref = useCurrentHref(tasks.map(({ task }) => taskPath(task)));
  const names = new Set(tasks.map(({ task }) => task));
  const recent = useRecentTasks(
    [...names].find((task) => taskPath(task) === currentHref),
    MOST_TASKS,
  );
  const shown = [...new Set([...recent.filter((task) => names.has(task)), ...names])].slice(0, MOST_TASKS);
  return (
    <div>
      <div className="text-muted flex h-7 items-center justify-between pl-2.5 text-xs font-medium">
        Tasks
        {can("tasks.edit") && (
          <ButtonLink href="/new-task" variant="ghost" size="sm" icon={Plus} aria-label="Add a task" />
        )}
      </div>
      <Links links={taskJumps(tasks.filter(({ task }) => shown.includes(task)))} />
      {tasks.length > shown.length && (
        <button
          className="text-muted hover:text-fg flex h-10 w-full items-center gap-2.5 rounded-md px-2.5 -outline-offset-2 lg:h-8"
          onClick={onSearch}
        >
          <Search aria-hidden className="size-4" />
          Find among {formatCount(tasks.length)}
        </button>
      )}
    </div>
  );
}

export function Sidebar({ onSearch }: { onSearch: () => void }) {
  const can = useCan();
  return (
    <>
      <button
        aria-keyshortcuts="Control+K Meta+K"
        className="text-muted hover:text-fg hover:bg-subtle mx-2.5 mb-1.5 flex h-8 shrink-0 items-center gap-2.5 rounded-md border pr-1.5 pl-2.25 max-lg:hidden"
        onClick={onSearch}
      >
        <Search aria-hidden className="size-4" />
        Search
        <Kbd aria-hidden className="ml-auto">
          {navigator.userAgent.includes("Mac") ? "⌘ K" : "Ctrl K"}
        </Kbd>
      </button>
      <nav aria-label="Main" className="min-h-0 flex-1 space-y-5 overflow-y-auto px-2.5 py-1">
        <Links links={NAVIGATION.filter(({ permission }) => can(permission))} />
        {can("read") && <TaskLinks onSearch={onSearch} />}
      </nav>
      <div className="px-2.5 py-1.5">
        <ManualLink />
      </div>
      <div className="border-t p-2">
        <AccountMenu />
      </div>
    </>
  );
}
