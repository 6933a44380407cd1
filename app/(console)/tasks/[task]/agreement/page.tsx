"use client";

import { AgreementReport } from "@/components/agreement/agreement-report";
import { LabelSources } from "@/components/agreement/label-sources";
import { Segmented } from "@/components/ui/choice";
import { QueryView } from "@/components/ui/query-view";
import { labelledProperties } from "@/lib/queries/case-filters";
import { useApiQuery } from "@/lib/queries/hooks";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

export default function AgreementPage() {
  const name = useTaskName();
  const task = useTask(name).data;
  const [filters, setFilters] = useUrlFilters(["property"]);
  const query = useApiQuery("GET /tasks/{task}/agreement", { task: name, ...filters });
  if (!task) return null;
  const options = labelledProperties(task).map((value) => ({ value, label: value }));
  return (
    <>
      {options.length > 1 && (
        <Segmented
          label="Property"
          options={options}
          value={filters.property ?? query.data?.property}
          onChange={(property) => setFilters({ property })}
        />
      )}
      <QueryView query={query}>{(report) => <AgreementReport task={task} report={report} />}</QueryView>
      <LabelSources task={task} />
    </>
  );
}
