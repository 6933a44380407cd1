"use client";

import { FirstCase } from "@/components/arrivals/first-case";
import { TelemetryCard } from "@/components/arrivals/telemetry-card";
import { CalibrationFilters } from "@/components/calibration/calibration-filters";
import { ClassTable } from "@/components/calibration/class-table";
import { JudgeCard } from "@/components/calibration/judge-card";
import { NoJudges } from "@/components/calibration/no-judges";
import { TrainingOffers } from "@/components/evaluators/training/training-offers";
import { LabelsSoFar } from "@/components/failure-modes/labels-so-far";
import { QueryView } from "@/components/ui/query-view";
import { useCalibration } from "@/lib/queries/calibration";
import { useTaskName } from "@/lib/queries/task";

export default function CalibrationPage() {
  const task = useTaskName();
  const { query, filters, setFilters } = useCalibration(task);
  return (
    <>
      <FirstCase key={task} task={task} />
      {query.data?.evaluators.length !== 0 && (
        <CalibrationFilters task={task} filters={filters} onChange={setFilters} />
      )}
      <QueryView query={query}>
        {({ evaluators, bars }) => {
          if (!evaluators.length) {
            return (
              <>
                <LabelsSoFar task={task} />
                <NoJudges task={task} />
              </>
            );
          }
          const views = evaluators.map((judge) => ({ task, judge, bars, filters }));
          return (
            <>
              <div className="space-y-4">
                {views.map((view) => (
                  <JudgeCard key={view.judge.key} view={view} linked />
                ))}
              </div>
              <ClassTable views={views} />
              <p className="text-muted max-w-3xl text-xs">
                Ranges are 95% intervals, and rates are weighted by how their cases were sampled. “Meets the bar” takes
                a stricter test than the interval, so that looking every day is safe.
              </p>
            </>
          );
        }}
      </QueryView>
      <TrainingOffers task={task} />
      <TelemetryCard task={task} />
    </>
  );
}
