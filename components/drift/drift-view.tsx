"use client";

import { CircleAlert, GitCompareArrows } from "lucide-react";
import { CalibrationFilters } from "@/components/calibration/calibration-filters";
import { NoJudges } from "@/components/calibration/no-judges";
import { SealedNote } from "@/components/test-set/sealed-note";
import { ButtonLink } from "@/components/ui/button";
import { Segmented } from "@/components/ui/choice";
import { Select } from "@/components/ui/field";
import { QueryView } from "@/components/ui/query-view";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath, withQuery } from "@/lib/common/paths";
import { machineEvaluators } from "@/lib/queries/case-filters";
import { useApiQuery } from "@/lib/queries/hooks";
import { LIVE, SLICE_FILTERS, useAlerts } from "@/lib/queries/monitoring";
import { useUrlFilters } from "@/lib/queries/url";
import type { TaskHealth } from "@/lib/schemas/dashboard";
import type { TaskDetail } from "@/lib/schemas/task";
import { EvaluatorTrend } from "./evaluator-trend";
import { Headline } from "./headline";

const MOST_SEGMENTS = 4;

/** One evaluator over time. It opens on the judge in most trouble. */
export function DriftView({ task, health }: { task: TaskDetail; health: TaskHealth }) {
  const [{ evaluator: asked }, choose] = useUrlFilters(["evaluator"]);
  const [filters, setFilters] = useUrlFilters(SLICE_FILTERS);
  const evaluators = machineEvaluators(task);
  const chosen = asked ?? health.graders[0]?.key ?? evaluators[0]?.key;
  const query = useApiQuery(
    "GET /tasks/{task}/trend",
    chosen ? { task: task.task, ...filters, evaluator: chosen } : null,
    LIVE,
  );
  const alerts = useAlerts(task.task, { state: "open" }).data ?? [];
  const alertsOf = (key: string) => alerts.filter(({ evaluator }) => evaluator === key);
  if (!chosen) return <NoJudges task={task.task} />;

  const options = evaluators.map(({ key }) => ({
    value: key,
    label: (
      <>
        {evaluatorName(key)}
        {alertsOf(key).length > 0 && <CircleAlert role="img" aria-label="has alerts" className="text-warn size-3.5" />}
      </>
    ),
  }));
  return (
    <>
      <div className="space-y-3">
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
          {options.length > MOST_SEGMENTS ? (
            <Select
              aria-label="Evaluator"
              className="w-80"
              options={evaluators.map(({ key }) => ({
                value: key,
                label: evaluatorName(key) + (alertsOf(key).length ? " (has alerts)" : ""),
              }))}
              value={chosen}
              onChange={({ target }) => choose({ evaluator: target.value })}
            />
          ) : (
            <Segmented
              label="Evaluator"
              options={options}
              value={chosen}
              onChange={(evaluator) => choose({ evaluator })}
            />
          )}
          <ButtonLink
            icon={GitCompareArrows}
            href={withQuery(taskPath(task.task, "compare"), { ...filters, a: chosen })}
          >
            Compare and explore
          </ButtonLink>
        </div>
        <CalibrationFilters task={task.task} filters={filters} onChange={setFilters} />
      </div>
      <QueryView query={query}>
        {(trend) => {
          const { evaluator: key, traffic } = trend;
          const look = { task: task.task, name: evaluatorName(key), filters, bars: health.bars, trend };
          const evaluator = evaluators.find((it) => it.key === key);
          return (
            <div aria-busy={query.isPlaceholderData} className="space-y-4 transition-opacity aria-busy:opacity-60">
              {evaluator && <Headline look={look} evaluator={evaluator} alerts={alertsOf(key)} />}
              <SealedNote sealed={trend.gold?.sealed ?? 0} />
              {traffic.length > 0 && (
                <>
                  <p className="text-muted text-xs">
                    Days are UTC days, by when each case occurred. Ranges are 95% intervals. Click a point to open its
                    cases.
                  </p>
                  <EvaluatorTrend look={look} onChange={setFilters} />
                </>
              )}
            </div>
          );
        }}
      </QueryView>
    </>
  );
}
