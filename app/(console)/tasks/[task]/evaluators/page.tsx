"use client";

import { DraftsCard } from "@/components/evaluators/drafts-card";
import { EvaluatorsCard } from "@/components/evaluators/evaluators-card";
import { TrainingOffers } from "@/components/evaluators/training/training-offers";
import { RubricsCard } from "@/components/rubrics/rubrics-card";
import { QueryView } from "@/components/ui/query-view";
import { useRunnables } from "@/lib/queries/evaluation";
import { useTask, useTaskName } from "@/lib/queries/task";

export default function EvaluatorsPage() {
  const name = useTaskName();
  const [task, query] = [useTask(name).data, useRunnables(name)];
  if (!task) return null;
  return (
    <QueryView query={query}>
      {({ runnables }) => (
        <>
          <TrainingOffers task={name} />
          <EvaluatorsCard task={task} runnables={runnables} />
          <DraftsCard task={name} runnables={runnables} />
          <RubricsCard task={task} />
        </>
      )}
    </QueryView>
  );
}
