"use client";

import { Gauge, Plus, Tags, Upload } from "lucide-react";
import { SummaryCard } from "@/components/failure-modes/summary-card";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useTask } from "@/lib/queries/task";

export function NoJudges({ task }: { task: string }) {
  const can = useCan();
  const detail = useTask(task).data;
  const modes = useApiQuery("GET /tasks/{task}/failure-modes", can("gold.read") ? { task } : null).data;
  const view = detail && modes && modes.labelled > 0 && { task: detail, modes };
  const toModes = (
    <ButtonLink variant="primary" icon={Tags} href={taskPath(task, "failure-modes")}>
      See how it fails
    </ButtonLink>
  );
  const actions = can("tasks.edit") && (
    <>
      <ButtonLink variant={view ? "secondary" : "primary"} icon={Upload} href={withQuery("/import", { task })}>
        Import results
      </ButtonLink>
      <ButtonLink icon={Plus} href={taskPath(task, "evaluators")}>
        Add a judge
      </ButtonLink>
    </>
  );
  return (
    <>
      {view && <SummaryCard view={view} actions={toModes} />}
      <Card>
        <EmptyState icon={Gauge} title="No judge to measure yet" action={actions}>
          This task has no LLM judge or classifier. Once it has one, this page shows how often it agrees with people.
        </EmptyState>
      </Card>
    </>
  );
}
