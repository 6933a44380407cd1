"use client";

import { SearchX } from "lucide-react";
import { MuteButton } from "@/components/alerts/mute-button";
import { OpenAlerts } from "@/components/alerts/open-alerts";
import { CalibrationFilters } from "@/components/calibration/calibration-filters";
import { ClassTable } from "@/components/calibration/class-table";
import { ConfusionMatrix } from "@/components/calibration/confusion-matrix";
import { EvidenceCard } from "@/components/calibration/evidence-card";
import { JudgeCard } from "@/components/calibration/judge-card";
import { PassRateCard } from "@/components/drift/pass-rate-card";
import { JudgeActions } from "@/components/governance/judge-actions";
import { OpenMotionNotice } from "@/components/governance/open-motion-notice";
import { Code } from "@/components/ui/code";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useCalibration } from "@/lib/queries/calibration";
import { useTaskName } from "@/lib/queries/task";
import { useRouteParam } from "@/lib/queries/url";

export default function JudgePage() {
  const [task, key] = [useTaskName(), useRouteParam("key")];
  const { query, filters, setFilters } = useCalibration(task);
  const judge = query.data?.evaluators.find((it) => it.key === key);
  return (
    <>
      <PageHeader
        nested
        title={evaluatorName(key)}
        description={<Code>{key}</Code>}
        back={{ href: withQuery(taskPath(task), filters), label: "All judges" }}
        actions={
          <>
            <CalibrationFilters task={task} filters={filters} onChange={setFilters} />
            {judge && <MuteButton task={task} evaluator={key} />}
            {judge && <JudgeActions task={task} judge={judge} />}
          </>
        }
      />
      <QueryView query={query}>
        {({ bars }) => {
          if (!judge) return <EmptyState icon={SearchX} title="This task has no such judge" />;
          const view = { task, judge, bars, filters };
          return (
            <>
              <OpenMotionNotice task={task} evaluator={key} />
              <JudgeCard view={view} />
              <div className="grid gap-4 lg:grid-cols-[3fr_2fr]">
                <ConfusionMatrix view={view} />
                <EvidenceCard view={view} />
              </div>
              <PassRateCard task={task} evaluator={key} filters={filters} onChange={setFilters} />
              <ClassTable views={[view]} />
              <OpenAlerts task={task} evaluator={key} />
            </>
          );
        }}
      </QueryView>
    </>
  );
}
