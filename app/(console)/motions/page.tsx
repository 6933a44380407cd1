"use client";

import { Scale } from "lucide-react";
import { MotionList, MotionsCard } from "@/components/governance/motion-list";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Select } from "@/components/ui/field";
import { LoadMore } from "@/components/ui/load-more";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useMotions } from "@/lib/queries/governance";
import { useTasks } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";
import type { MotionSummary } from "@/lib/schemas/motion";

function summary(open: MotionSummary[]) {
  const yours = open.filter(({ awaitsYou }) => awaitsYou).length;
  if (yours) return `${plural(yours, "motion awaits", "motions await")} your vote.`;
  return open.length ? `${plural(open.length, "motion is", "motions are")} open.` : "No motion is open.";
}

export default function MotionsPage() {
  const [{ task }, setFilters] = useUrlFilters(["task"]);
  const tasks = useTasks().data?.map((it) => it.task) ?? [];
  const open = useMotions({ task, open: true });
  const closed = useMotions({ task, open: false });
  const start = task ?? tasks[0];
  return (
    <>
      <PageHeader
        title="Decisions"
        description={`${open.data ? summary(open.data) : ""} A judge or a worker gains power only by a motion that governors approve.`}
        actions={
          <Select
            aria-label="Task"
            className="w-56"
            value={task ?? ""}
            onChange={({ target }) => setFilters({ task: target.value })}
            options={[{ value: "", label: "All tasks" }, ...tasks]}
          />
        }
      />
      <QueryView query={open} loading={null}>
        {(motions) => (
          <>
            <MotionsCard title="Awaiting your vote" motions={motions.filter(({ awaitsYou }) => awaitsYou)} />
            <MotionsCard title="Awaiting governors" motions={motions.filter(({ awaitsYou }) => !awaitsYou)} />
            <LoadMore list={open} />
          </>
        )}
      </QueryView>
      <Card flush title="History">
        <QueryView query={closed}>
          {(motions) =>
            motions.length ? (
              <MotionList label="History" motions={motions} />
            ) : (
              <EmptyState
                icon={Scale}
                title="Nothing has been decided yet"
                action={start && <ButtonLink href={taskPath(start, "governance")}>Governance of {start}</ButtonLink>}
              >
                Once a judge meets its bar, an eval owner proposes it on its task&apos;s Governance tab.
              </EmptyState>
            )
          }
        </QueryView>
        <LoadMore list={closed} />
      </Card>
    </>
  );
}
