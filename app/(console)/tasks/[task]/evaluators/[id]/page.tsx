"use client";

import { AuthorityBadge } from "@/components/calibration/authority-badge";
import { ComparisonCard } from "@/components/evaluators/comparison-card";
import { MethodCard } from "@/components/evaluators/method-card";
import { screenOf } from "@/components/evaluators/methods";
import { useOutdated } from "@/components/evaluators/outdated-draft";
import { RunCard } from "@/components/evaluators/run-card";
import { RunState } from "@/components/evaluators/run-state";
import { RunnableActions } from "@/components/evaluators/runnable-actions";
import { RunnableNotices } from "@/components/evaluators/runnable-notices";
import { SuccessionCard } from "@/components/evaluators/succession-card";
import { TrainingCards } from "@/components/evaluators/training/training-cards";
import { authorityWords } from "@/components/evaluators/wording";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { JudgeCards } from "@/components/workbench/judge-cards";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath } from "@/lib/common/paths";
import { labelledProperties } from "@/lib/queries/case-filters";
import { useRunnable } from "@/lib/queries/evaluation";
import { useCan } from "@/lib/queries/me";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useRouteParam } from "@/lib/queries/url";

export default function EvaluatorPage() {
  const [name, can] = [useTaskName(), useCan()];
  const [task, query] = [useTask(name).data, useRunnable(name, useRouteParam("id"))];
  const outdated = useOutdated(name, query.data);
  if (!task) return null;
  return (
    <QueryView query={query}>
      {(runnable) => {
        const { key, status, method, identity, training } = runnable;
        const props = { task, runnable };
        const { needsGold, Cards } = screenOf(method);
        const registered = status === "registered";
        const labelled = labelledProperties(task).includes(identity.property);
        // A run that began before its rubric changed can still be cancelled.
        const triable = !outdated || runnable.run?.status === "running";
        const declared = registered && task.evaluators.find((it) => it.key === key);
        return (
          <>
            <PageHeader
              nested
              title={evaluatorName(key)}
              description={declared && `${authorityWords(declared)}.`}
              back={{ href: taskPath(name, "evaluators"), label: "Evaluators" }}
              badges={
                <>
                  <RunState runnable={runnable} />
                  {declared && declared.suspended && <AuthorityBadge judge={declared} />}
                </>
              }
              actions={can("evaluators.run") && <RunnableActions {...props} />}
            />
            <RunnableNotices {...props} labelled={labelled} />
            {needsGold && labelled && registered && identity.authority === "advisory" && <SuccessionCard {...props} />}
            {training && <TrainingCards {...props} training={training} />}
            {status === "draft" && labelled && !training && triable && <RunCard {...props} />}
            {labelled && !training && <ComparisonCard {...props} />}
            {labelled && <JudgeCards {...props} />}
            {Cards && <Cards {...props} />}
            {registered && <RunCard {...props} />}
            <MethodCard {...props} />
          </>
        );
      }}
    </QueryView>
  );
}
