"use client";

import { PendingDeclaration } from "@/components/governance/pending-declaration";
import { TidyUpCard } from "@/components/mending/task-actions";
import { InterchangeCard } from "@/components/paa/interchange-card";
import { DeclarationCard } from "@/components/tasks/declaration-card";
import { DeclaredEvaluatorsCard } from "@/components/tasks/declared-evaluators-card";
import { PolicyCard } from "@/components/tasks/policy-card";
import { QueryView } from "@/components/ui/query-view";
import { useTask, useTaskName } from "@/lib/queries/task";

export default function TaskSettingsPage() {
  return (
    <QueryView query={useTask(useTaskName())}>
      {(task) => (
        <>
          <PendingDeclaration task={task} />
          <PolicyCard task={task} />
          <DeclaredEvaluatorsCard task={task} />
          <DeclarationCard task={task} />
          <InterchangeCard task={task.task} />
          <TidyUpCard task={task} />
        </>
      )}
    </QueryView>
  );
}
