"use client";

import { Triage } from "@/components/agreement/triage";
import { labelledProperties } from "@/lib/queries/case-filters";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

export default function DisputesPage() {
  const task = useTask(useTaskName()).data;
  const [filters] = useUrlFilters(["property", "class"]);
  if (!task) return null;
  const property = filters.property ?? labelledProperties(task)[0] ?? task.evaluators[0]!.property;
  return <Triage key={property} task={task} property={property} className={filters.class} />;
}
