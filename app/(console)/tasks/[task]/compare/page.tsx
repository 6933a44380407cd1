"use client";

import { CalibrationFilters } from "@/components/calibration/calibration-filters";
import { NoJudges } from "@/components/calibration/no-judges";
import { ComparisonReport } from "@/components/compare/comparison-report";
import { Select } from "@/components/ui/field";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { evaluatorOptions } from "@/lib/common/evaluator-name";
import { machineEvaluators } from "@/lib/queries/case-filters";
import { useApiQuery } from "@/lib/queries/hooks";
import { SLICE_FILTERS } from "@/lib/queries/monitoring";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";
import { isJudge } from "@/lib/rules/evaluators";
import type { TaskDetail } from "@/lib/schemas/task";

export default function ComparePage() {
  return <QueryView query={useTask(useTaskName())}>{(task) => <Compare task={task} />}</QueryView>;
}

function Compare({ task }: { task: TaskDetail }) {
  const [asked, choose] = useUrlFilters(["a", "b"]);
  const [filters, setFilters] = useUrlFilters(SLICE_FILTERS);
  const evaluators = machineEvaluators(task);
  const a = asked.a ?? (evaluators.find(isJudge) ?? evaluators[0])?.key;
  const property = evaluators.find(({ key }) => key === a)?.property;
  const rivals = evaluators.filter((it) => it.property === property && it.key !== a);
  const b = asked.b ?? rivals[0]?.key;
  const query = useApiQuery("GET /tasks/{task}/comparison", a ? { task: task.task, ...filters, a, b } : null);
  if (!a) return <NoJudges task={task.task} />;

  const options = (list: typeof evaluators) => evaluatorOptions(list.map(({ key }) => key));
  const pickers = (
    <>
      <Select
        aria-label="Evaluator"
        className="w-64"
        options={options(evaluators)}
        value={a}
        onChange={({ target }) => choose({ a: target.value, b: null })}
      />
      {b && (
        <>
          <span className="text-muted">against</span>
          <Select
            aria-label="Against"
            className="w-64"
            options={options(rivals)}
            value={b}
            onChange={({ target }) => choose({ a, b: target.value })}
          />
        </>
      )}
    </>
  );
  return (
    <>
      <div className="space-y-3">
        <PageHeader
          nested
          title="Compare and explore"
          description={!b && "No other evaluator judges this property. Add one to see the two side by side."}
          actions={pickers}
        />
        <CalibrationFilters task={task.task} filters={filters} onChange={setFilters} />
      </div>
      <QueryView query={query}>
        {(comparison) => (
          <div aria-busy={query.isPlaceholderData} className="space-y-4 transition-opacity aria-busy:opacity-60">
            <ComparisonReport view={{ task, filters, comparison }} onChange={setFilters} />
          </div>
        )}
      </QueryView>
    </>
  );
}
