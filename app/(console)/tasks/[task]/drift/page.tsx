"use client";

import { DriftView } from "@/components/drift/drift-view";
import { TaskAlerts } from "@/components/drift/task-alerts";
import { QueryView } from "@/components/ui/query-view";
import { useTaskHealth } from "@/lib/queries/monitoring";
import { useTask, useTaskName } from "@/lib/queries/task";

export default function DriftPage() {
  const name = useTaskName();
  const task = useTask(name).data;
  return (
    <QueryView query={useTaskHealth(name)}>
      {(health) => (
        <>
          {task && <DriftView task={task} health={health} />}
          <TaskAlerts health={health} />
        </>
      )}
    </QueryView>
  );
}
