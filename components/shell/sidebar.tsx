"use client";

import clsx from "clsx";
import { Box, FlaskConical, Plus, type LucideIcon } from "lucide-react";
import Link from "next/link";
import { UnreadCount } from "@/components/alerts/inbox";
import { ButtonLink } from "@/components/ui/button";
import { InBatches } from "@/components/ui/in-batches";
import { useCurrentHref } from "@/components/ui/tabs";
import { taskPath } from "@/lib/common/paths";
import { useCan } from "@/lib/queries/me";
import { useTasks } from "@/lib/queries/task";
import { AccountMenu } from "./account-menu";
import { NAVIGATION } from "./navigation";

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

const FIRST_TASKS = 50;

function TaskLinks() {
  const can = useCan();
  const tasks = useTasks().data ?? [];
  const currentHref = useCurrentHref(tasks.map(({ task }) => taskPath(task)));
  const current = tasks.filter(({ task }) => taskPath(task) === currentHref);
  return (
    <div>
      <div className="text-muted flex h-7 items-center justify-between pl-2.5 text-xs font-medium">
        Tasks
        {can("tasks.edit") && (
          <ButtonLink href="/new-task" variant="ghost" size="sm" icon={Plus} aria-label="Add a task" />
        )}
      </div>
      <InBatches items={tasks} size={FIRST_TASKS} className="m-2.5">
        {(shown) => (
          <Links
            links={[...new Set([...shown, ...current])].map(({ task, simulated }) => ({
              href: taskPath(task),
              label: task,
              icon: simulated ? FlaskConical : Box,
            }))}
          />
        )}
      </InBatches>
    </div>
  );
}

export function Sidebar() {
  const can = useCan();
  return (
    <>
      <nav aria-label="Main" className="min-h-0 flex-1 space-y-5 overflow-y-auto px-2.5 py-1">
        <Links links={NAVIGATION.filter(({ permission }) => can(permission))} />
        {can("read") && <TaskLinks />}
      </nav>
      <div className="border-t p-2">
        <AccountMenu />
      </div>
    </>
  );
}
