"use client";

import { Gauge, Plus, Upload } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useCan } from "@/lib/queries/me";

export function NoJudges({ task }: { task: string }) {
  const actions = useCan()("tasks.edit") && (
    <>
      <ButtonLink variant="primary" icon={Upload} href={withQuery("/import", { task })}>
        Import results
      </ButtonLink>
      <ButtonLink icon={Plus} href={taskPath(task, "evaluators")}>
        Add a judge
      </ButtonLink>
    </>
  );
  return (
    <Card>
      <EmptyState icon={Gauge} title="No judge to measure yet" action={actions}>
        This task has no LLM judge or classifier. Once it has one, this page shows how often it agrees with people.
      </EmptyState>
    </Card>
  );
}
