"use client";

import { FirstCase } from "@/components/arrivals/first-case";
import { CaseList } from "@/components/cases/case-list";
import { FigureNotice } from "@/components/cases/figure-notice";
import { FilterBar } from "@/components/cases/filter-bar";
import { MistakesByTag } from "@/components/cases/mistakes-by-tag";
import { FILTER_NAMES, type SetFilters } from "@/lib/queries/case-filters";
import { useCan } from "@/lib/queries/me";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

export default function CasesPage() {
  const task = useTask(useTaskName()).data;
  const [{ figure, ...filters }, setInUrl] = useUrlFilters([...FILTER_NAMES, "figure"]);
  const set: SetFilters = (changes) => setInUrl({ ...changes, figure: null });
  const can = useCan();
  if (!task) return null;
  return (
    <>
      <FirstCase key={task.task} task={task.task} />
      {task.caseCount > 0 && <FilterBar {...{ task, filters, set }} />}
      {filters.evaluator && can("gold.read") && <MistakesByTag {...{ task, filters, set }} />}
      {figure && <FigureNotice task={task.task} filters={filters} figure={Number(figure)} />}
      <CaseList task={task} filters={filters} />
    </>
  );
}
