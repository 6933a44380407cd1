"use client";

import { Tags } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { taskPath } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useTask } from "@/lib/queries/task";
import { SummaryCard } from "./summary-card";

/** What a task with labels and no judge opens on. It leads to the failure modes. */
export function LabelsSoFar({ task: name }: { task: string }) {
  const can = useCan();
  const task = useTask(name).data;
  const modes = useApiQuery("GET /tasks/{task}/failure-modes", can("gold.read") ? { task: name } : null).data;
  if (!task || !modes?.labelled) return null;
  const toModes = (
    <ButtonLink variant="primary" icon={Tags} href={taskPath(name, "failure-modes")}>
      See how it fails
    </ButtonLink>
  );
  return <SummaryCard view={{ task, modes }} actions={toModes} />;
}
