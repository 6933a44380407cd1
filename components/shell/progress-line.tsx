"use client";

import clsx from "clsx";
import { ArrowRight, CircleCheck, CircleDashed } from "lucide-react";
import { Link } from "@/components/ui/link";
import { taskPath } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useMe } from "@/lib/queries/me";
import { LIVE } from "@/lib/queries/monitoring";
import type { Milestone, NextStep } from "@/lib/schemas/home";

const MILESTONES: [Milestone, string][] = [
  ["cases", "First cases"],
  ["labels", "First labels"],
  ["judge", "A proven judge"],
  ["handoff", "A judge in charge"],
  ["autonomy", "Gained autonomy"],
];

/** Someone who cannot take the step is told who can, and is led to a page that they may open. */
export function NextStepLink({ task, step: { text, href, role } }: { task: string; step: NextStep }) {
  const roles = useMe().data?.roles;
  const other = role && !roles?.includes(role) && role;
  const isClosed = other && !href.startsWith("/tasks/") && !href.startsWith("/motions/");
  const instead = other === "reviewer" ? taskPath(task, "samples") : taskPath(task);
  return (
    <p className="min-w-0 wrap-anywhere">
      <span className="text-muted">{other ? `Next, for ${other === "owner" ? "an" : "a"} ${other}:` : "Next:"}</span>{" "}
      <Link href={isClosed ? instead : href} className="text-accent font-medium underline-offset-4 hover:underline">
        {text}
        <ArrowRight aria-hidden className="ml-1 inline size-3.5" />
      </Link>
    </p>
  );
}

/** Where the task stands on the way from its first labels to autonomy. Its height is kept while it loads. */
export function ProgressLine({ task }: { task: string }) {
  const { data } = useApiQuery("GET /tasks/{task}/progress", { task }, LIVE);
  const furthest = data?.reached.at(-1);
  return (
    <div className="flex min-h-6 flex-wrap items-center justify-between gap-x-6 gap-y-1 print:hidden">
      {data && (
        <>
          <ol aria-label="The way to autonomy" className="flex items-center gap-1.5 text-xs">
            {MILESTONES.map(([name, label], at) => {
              const isReached = data.reached.includes(name);
              const Icon = isReached ? CircleCheck : CircleDashed;
              return (
                <li
                  key={name}
                  className={clsx("flex items-center gap-1.5 whitespace-nowrap", !isReached && "text-muted")}
                >
                  {at > 0 && (
                    <span aria-hidden className={clsx("h-px w-3", isReached ? "bg-good" : "bg-line-strong")} />
                  )}
                  <Icon aria-hidden className={clsx("size-3.5", isReached && "text-good")} />
                  <span className={clsx(name !== furthest && "max-md:sr-only")}>{label}</span>
                  <span className="sr-only">{isReached ? ": reached" : ": not yet"}</span>
                </li>
              );
            })}
          </ol>
          <NextStepLink task={task} step={data.next} />
        </>
      )}
    </div>
  );
}
