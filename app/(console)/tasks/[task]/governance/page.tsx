"use client";

import { TrainingOffers } from "@/components/evaluators/training/training-offers";
import { MotionsCard } from "@/components/governance/motion-list";
import { PendingDeclaration } from "@/components/governance/pending-declaration";
import { AutonomyCard, usePlace } from "@/components/governance/task/autonomy-card";
import { EvaluatorsCard } from "@/components/governance/task/evaluators-card";
import { GateCard } from "@/components/governance/task/gate-card";
import { LineageCard } from "@/components/governance/task/lineage-card";
import { promotionFrom } from "@/components/governance/task/next-step";
import { Warnings } from "@/components/governance/task/warnings";
import { QueryView } from "@/components/ui/query-view";
import { useGovernance, useMotions, usePreview } from "@/lib/queries/governance";
import { useTask, useTaskName } from "@/lib/queries/task";
import type { TaskDetail } from "@/lib/schemas/task";

export default function GovernancePage() {
  const task = useTask(useTaskName()).data;
  return task && <Governance task={task} />;
}

function Governance({ task }: { task: TaskDetail }) {
  const name = task.task;
  const query = useGovernance(name);
  const open = useMotions({ task: name, open: true }).data;
  // The promotion's checks are asked for at once, so that they do not wait for the rest to be read and drawn.
  const [place] = usePlace(task.positions);
  usePreview(name, task.status === "active" ? promotionFrom(task.declaration, place) : null);
  return (
    <QueryView query={query}>
      {(governance) => (
        <div className="space-y-4">
          <PendingDeclaration task={task} />
          <Warnings task={name} governance={governance} />
          <MotionsCard title="Open motions" motions={open} />
          <AutonomyCard task={task} state={governance.state} />
          <EvaluatorsCard task={name} governance={governance} />
          <TrainingOffers task={name} />
          <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
            <LineageCard task={name} lineage={governance.lineage} />
            <GateCard task={name} gate={governance.gate} />
          </div>
        </div>
      )}
    </QueryView>
  );
}
