"use client";

import { FirstCase } from "@/components/arrivals/first-case";
import { TelemetryCard } from "@/components/arrivals/telemetry-card";
import { CalibrationFilters } from "@/components/calibration/calibration-filters";
import { ClassTable } from "@/components/calibration/class-table";
import { HandPickedNotice } from "@/components/calibration/hand-picked-notice";
import { JudgeBoard } from "@/components/calibration/judge-board";
import { JudgeCard } from "@/components/calibration/judge-card";
import { NoJudges } from "@/components/calibration/no-judges";
import { TrainingOffers } from "@/components/evaluators/training/training-offers";
import { LabelsSoFar } from "@/components/failure-modes/labels-so-far";
import { QueryView } from "@/components/ui/query-view";
import { useCalibration, useRanking } from "@/lib/queries/calibration";
import { useTaskName } from "@/lib/queries/task";

export default function CalibrationPage() {
  const task = useTaskName();
  const { query, filters, setFilters } = useCalibration(task);
  // Asked for beside the calibration, so that the table need not wait for one answer and then the other.
  const ranking = useRanking(task, filters.class);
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
                <HandPickedNotice task={task} />
                <NoJudges task={task} />
              </>
            );
          }
          const views = evaluators.map((judge) => ({ task, judge, bars, filters }));
          // With no rate to show, labels that do not count are the first thing to explain.
          const hasRates = evaluators.some(({ pairs }) => pairs > 0);
          return (
            <>
              {!hasRates && <HandPickedNotice task={task} />}
              {views.length > 1 ? <JudgeBoard views={views} query={ranking} /> : <JudgeCard view={views[0]!} linked />}
              {hasRates && <HandPickedNotice task={task} />}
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
