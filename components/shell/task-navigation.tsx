"use client";

import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Menu, MenuItem } from "@/components/ui/menu";
import { useCurrentHref } from "@/components/ui/tabs";
import { taskPath } from "@/lib/common/paths";
import { useCan } from "@/lib/queries/me";
import type { TaskDetail } from "@/lib/schemas/task";
import { QUESTIONS, taskPages } from "./task-pages";

const TAB = "block border-b-2 pt-1 pb-2 font-medium whitespace-nowrap -outline-offset-2 transition-colors";
const IDLE = "text-muted hover:text-fg border-transparent";

function Group({ question, className, children }: { question?: string; className?: string; children: ReactNode }) {
  return (
    <div role={question && "group"} aria-label={question} className={className}>
      {question && (
        <p aria-hidden className="text-muted text-[0.6875rem] leading-4">
          {question}
        </p>
      )}
      <div className="flex flex-wrap gap-x-5 md:gap-x-3.5">{children}</div>
    </div>
  );
}

/** A task's pages, by the question that they answer. Those with nothing to show yet wait in a menu. */
export function TaskNavigation({ task }: { task: TaskDetail }) {
  const can = useCan();
  const [open, setOpen] = useState(false);
  const pages = taskPages(task)
    .filter(({ permission }) => can(permission))
    .map((page) => ({ ...page, href: taskPath(task.task) + page.path }));
  const currentHref = useCurrentHref(pages.map(({ href }) => href));
  const current = pages.find(({ href }) => href === currentHref);
  const shown = pages.filter((page) => !page.needs || page === current);
  const unused = pages.filter((page) => !shown.includes(page));

  const tabs = (list: typeof pages) =>
    list.map((page) => (
      <Link
        key={page.href}
        href={page.href}
        aria-current={page === current ? "page" : undefined}
        className={clsx(TAB, page === current ? "border-accent text-fg" : IDLE)}
        onClick={() => setOpen(false)}
      >
        {page.label}
      </Link>
    ));
  const [first, last] = [true, false].map((isRoot) => shown.filter((it) => !it.question && !it.path === isRoot));

  return (
    <nav aria-label="Task" className="max-md:bg-surface max-md:rounded-lg max-md:border print:hidden">
      <button
        aria-expanded={open}
        className="flex h-10 w-full items-center gap-2 px-3 text-left md:hidden"
        onClick={() => setOpen(!open)}
      >
        <span className="sr-only">Pages of this task: </span>
        <span className="font-medium">{current?.label}</span>
        <span className="text-muted flex-1 truncate text-xs">{current?.question}</span>
        <ChevronDown aria-hidden className={clsx("text-muted size-4", open && "rotate-180")} />
      </button>
      <div
        className={clsx(
          "gap-x-7 gap-y-2 max-md:flex-col max-md:border-t max-md:p-3 md:flex md:flex-wrap md:items-end md:shadow-[inset_0_-1px_var(--color-line)]",
          open ? "flex" : "hidden",
        )}
      >
        {first!.length > 0 && <Group>{tabs(first!)}</Group>}
        {QUESTIONS.map((question) => {
          const own = shown.filter((page) => page.question === question);
          return (
            own.length > 0 && (
              <Group key={question} question={question}>
                {tabs(own)}
              </Group>
            )
          );
        })}
        <Group className="md:ml-auto">
          {unused.length > 0 && (
            <Menu
              trigger={
                <button className={clsx(TAB, IDLE)}>
                  Not used yet <ChevronDown aria-hidden className="inline size-3.5" />
                </button>
              }
            >
              {unused.map(({ href, label, needs }) => (
                <MenuItem key={href} href={href} onSelect={() => setOpen(false)}>
                  <span className="py-1">
                    <span className="block font-medium">{label}</span>
                    <span className="text-muted block text-xs">{needs}</span>
                  </span>
                </MenuItem>
              ))}
            </Menu>
          )}
          {tabs(last!)}
        </Group>
      </div>
    </nav>
  );
}
