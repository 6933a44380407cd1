"use client";

import { Pencil, SearchX } from "lucide-react";
import { HowToRun } from "@/components/releases/how-to-run";
import { editorHref } from "@/components/releases/links";
import { ReleaseReportView } from "@/components/releases/release-report";
import { RetireSuite } from "@/components/releases/retire-suite";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { taskPath } from "@/lib/common/paths";
import { useSuites } from "@/lib/queries/evaluation";
import { useCan } from "@/lib/queries/me";
import { useTaskName } from "@/lib/queries/task";
import { useRouteParam, useUrlFilters } from "@/lib/queries/url";

export default function ReleaseReportPage() {
  const [task, name, can] = [useTaskName(), useRouteParam("name"), useCan()];
  const [filters] = useUrlFilters(["worker"]);
  const releases = taskPath(task, "releases");
  const actions = can("tasks.edit") && (
    <>
      <ButtonLink icon={Pencil} href={editorHref(task, name)}>
        Edit
      </ButtonLink>
      <RetireSuite task={task} name={name} />
    </>
  );
  return (
    <QueryView query={useSuites(task)}>
      {({ suites }) => {
        const suite = suites.find((it) => it.name === name);
        if (!suite) return <EmptyState icon={SearchX} title="This task has no such suite in force" />;
        const worker = filters.worker ?? suite.workers[0];
        return (
          <>
            <PageHeader
              nested
              title={`Suite “${name}”`}
              badges={<span className="text-muted">version {suite.version}</span>}
              back={{ href: releases, label: "Releases" }}
              actions={actions}
            />
            {worker !== undefined && <ReleaseReportView task={task} suite={suite} worker={worker} />}
            <HowToRun task={task} suite={suite} worker={worker} />
          </>
        );
      }}
    </QueryView>
  );
}
