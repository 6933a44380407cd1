"use client";

import Link from "next/link";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/choice";
import { Time } from "@/components/ui/time";
import { taskPath } from "@/lib/common/paths";
import { useUrlFilters } from "@/lib/queries/url";
import type { RunnableView } from "@/lib/schemas/runnable";
import { methodName } from "./methods";
import { RunState } from "./run-state";

/** Evaluators that were written here and are in no declaration in force. */
export function DraftsCard({ task, runnables }: { task: string; runnables: RunnableView[] }) {
  const [filters, setFilters] = useUrlFilters(["archived"]);
  const drafts = runnables.filter(({ status }) => status !== "registered");
  if (!drafts.length) return null;
  const archived = drafts.filter(({ status }) => status === "archived").length;
  const shown = drafts.filter(({ status }) => filters.archived || status !== "archived");
  const toggle = archived > 0 && (
    <Checkbox
      label={`Show ${archived} archived`}
      checked={!!filters.archived}
      onChange={({ target }) => setFilters({ archived: target.checked ? "true" : null })}
    />
  );
  return (
    <Card flush title="Drafts" description="A draft gives no verdicts, and is on no dashboard." actions={toggle}>
      <ul aria-label="Drafts" className="divide-y">
        {shown.map((draft) => (
          <li key={draft.id} className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1 px-4 py-3 sm:px-5">
            <div className="min-w-0 wrap-anywhere">
              <Link className="link font-medium" href={taskPath(task, "evaluators", draft.id)}>
                {draft.key}
              </Link>
              <div className="text-muted text-xs">
                {methodName(draft.method)} · written <Time value={draft.createdAt} />
              </div>
            </div>
            <div className="flex flex-wrap gap-1.5">
              <RunState runnable={draft} />
            </div>
          </li>
        ))}
        {!shown.length && <li className="text-muted px-4 py-3 sm:px-5">Every draft is archived.</li>}
      </ul>
    </Card>
  );
}
