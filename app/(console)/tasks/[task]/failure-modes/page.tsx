"use client";

import { FailureModesView } from "@/components/failure-modes/failure-modes-view";
import { QueryView } from "@/components/ui/query-view";
import { useApiQuery } from "@/lib/queries/hooks";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

export default function FailureModesPage() {
  const name = useTaskName();
  const task = useTask(name).data;
  const [filters, setFilters] = useUrlFilters(["property", "tag"]);
  const query = useApiQuery("GET /tasks/{task}/failure-modes", { task: name, ...filters });
  if (!task) return null;
  return (
    <QueryView query={query}>{(modes) => <FailureModesView view={{ task, modes }} onChange={setFilters} />}</QueryView>
  );
}
