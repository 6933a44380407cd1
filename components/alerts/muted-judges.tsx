"use client";

import { Link } from "@/components/ui/link";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath } from "@/lib/common/paths";
import { useMutes } from "@/lib/queries/monitoring";
import { MutedBy } from "./mute-button";

/** The foot of a list of alerts: the judges that it would not show. */
export function MutedJudges({ task }: { task?: string }) {
  const mutes = useMutes(task).data?.mutes;
  if (!mutes?.length) return null;
  return (
    <ul aria-label="Muted judges" className="bg-subtle/50 divide-y border-t">
      {mutes.map((mute) => (
        <li
          key={`${mute.task} ${mute.evaluator}`}
          className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1 px-4 py-2 sm:px-5"
        >
          <span className="min-w-0 wrap-anywhere">
            <Link className="hover:underline" href={taskPath(mute.task, "judges", mute.evaluator)}>
              {evaluatorName(mute.evaluator)}
            </Link>
            {!task && <span className="text-muted text-xs"> · {mute.task}</span>}
          </span>
          <MutedBy mute={mute} size="sm" variant="ghost" />
        </li>
      ))}
    </ul>
  );
}
