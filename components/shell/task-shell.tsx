"use client";

import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, SimulatedBadge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";
import { PositionBadge } from "@/components/ui/position-badge";
import { QueryView } from "@/components/ui/query-view";
import { Tabs } from "@/components/ui/tabs";
import { groupBy } from "@/lib/collections";
import { plural } from "@/lib/format";
import { taskPath } from "@/lib/paths";
import { useCan } from "@/lib/queries/me";
import { useTask, useTaskName } from "@/lib/queries/task";
import type { TaskDetail } from "@/lib/schemas/task";
import { TASK_TABS } from "./navigation";

/** Where scopes stand apart, the lowest position alone would hide that some of the work goes ahead unasked. */
function Positions({ task: { positions } }: { task: TaskDetail }) {
  const groups = [...groupBy(positions, (it) => it.position)];
  return groups.map(([position, places]) => {
    const where = places.length > 1 ? plural(places.length, "scope") : places[0]!.scope;
    return <PositionBadge key={position} position={position} where={groups.length > 1 ? where : null} />;
  });
}

export function TaskShell({ children }: { children: ReactNode }) {
  const name = useTaskName();
  const can = useCan();
  const tabs = TASK_TABS.filter((tab) => can(tab.permission)).map((tab) => ({
    ...tab,
    href: taskPath(name) + tab.href,
  }));

  return (
    <QueryView query={useTask(name)}>
      {(task) => (
        <>
          <div className="space-y-2">
            <PageHeader
              title={task.task}
              description={task.description}
              badges={
                <>
                  <Positions task={task} />
                  {task.status === "pending" && (
                    <Badge tone="warn" icon={Hourglass}>
                      Waiting for a motion
                    </Badge>
                  )}
                  {task.simulated && <SimulatedBadge />}
                </>
              }
              actions={
                <span className="text-muted sm:leading-7">
                  {plural(task.caseCount, "case")} · version {task.version}
                </span>
              }
            />
            <Tabs label="Task" tabs={tabs} />
          </div>
          {children}
        </>
      )}
    </QueryView>
  );
}
