"use client";

import { QueryView } from "@/components/ui/query-view";
import { WorkersView } from "@/components/workers/workers-view";
import { useTask, useTaskName } from "@/lib/queries/task";

export default function WorkersPage() {
  return <QueryView query={useTask(useTaskName())}>{(task) => <WorkersView task={task} />}</QueryView>;
}
