"use client";

import { Hourglass } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { RetirementOffers } from "@/components/mending/retire-dialog";
import { ArchivedNotice } from "@/components/mending/task-actions";
import { Badge, SimulatedBadge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";
import { PositionBadges } from "@/components/ui/position-badge";
import { QueryView } from "@/components/ui/query-view";
import { plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useTask, useTaskName } from "@/lib/queries/task";
import { ProgressLine } from "./progress-line";
import { TaskNavigation } from "./task-navigation";

/** The tabs on which an evaluator that has been taken over from is in the way. */
const OFFER_RETIREMENT = ["/drift", "/evaluators", "/governance", "/settings"];

export function TaskShell({ children }: { children: ReactNode }) {
  const name = useTaskName();
  const path = usePathname();

  return (
    <QueryView query={useTask(name)}>
      {(task) => (
        <>
          <div className="space-y-3 max-md:mb-4 sm:-mt-2">
            <PageHeader
              title={task.task}
              description={task.description}
              badges={
                <>
                  <PositionBadges positions={task.positions} />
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
            {!task.archived && <ProgressLine task={task.task} />}
            <TaskNavigation task={task} />
          </div>
          {task.archived && <ArchivedNotice task={task.task} />}
          {OFFER_RETIREMENT.some((tab) => path === taskPath(name) + tab) && <RetirementOffers task={task} />}
          {children}
        </>
      )}
    </QueryView>
  );
}
