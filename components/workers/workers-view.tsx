"use client";

import { Bot, Upload } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Select } from "@/components/ui/field";
import { QueryView } from "@/components/ui/query-view";
import { humanize } from "@/lib/common/format";
import { withQuery } from "@/lib/common/paths";
import { labelledProperties } from "@/lib/queries/case-filters";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { LIVE } from "@/lib/queries/monitoring";
import { useUrlFilters } from "@/lib/queries/url";
import type { TaskDetail } from "@/lib/schemas/task";
import { LoneWorker } from "./lone-worker";
import { WorkerComparisonCard } from "./worker-comparison";
import { WorkerTable } from "./worker-table";

/** How good the work is: one worker's pass rate or, with several, whether one is better than another. */
export function WorkersView({ task: detail }: { task: TaskDetail }) {
  const { task } = detail;
  const [{ property }, choose] = useUrlFilters(["property"]);
  const query = useApiQuery("GET /tasks/{task}/workers", { task, property }, LIVE);
  const properties = labelledProperties(detail);
  return (
    <>
      {properties.length > 1 && (
        <Select
          aria-label="Property"
          className="w-48"
          options={properties.map((value) => ({ value, label: humanize(value) }))}
          value={property ?? query.data?.property}
          onChange={({ target }) => choose({ property: target.value })}
        />
      )}
      <QueryView query={query}>
        {(workers) => {
          const look = { ...workers, task };
          if (!look.workers.length) return <NoWork task={task} />;
          if (look.workers.length === 1) return <LoneWorker look={look} />;
          return (
            <>
              <WorkerComparisonCard look={look} />
              <WorkerTable look={look} />
            </>
          );
        }}
      </QueryView>
    </>
  );
}

function NoWork({ task }: { task: string }) {
  const action = useCan()("tasks.edit") && (
    <ButtonLink variant="primary" icon={Upload} href={withQuery("/import", { task })}>
      Import results
    </ButtonLink>
  );
  return (
    <Card>
      <EmptyState icon={Bot} title="No work to measure yet" action={action}>
        Once this task has cases and some are labelled, this page shows how often each model or prompt gets it right.
      </EmptyState>
    </Card>
  );
}
