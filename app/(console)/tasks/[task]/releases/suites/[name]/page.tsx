"use client";

import { Pencil, SearchX } from "lucide-react";
import { useRouter } from "next/navigation";
import { HowToRun } from "@/components/releases/how-to-run";
import { editorHref } from "@/components/releases/links";
import { ReleaseReportView } from "@/components/releases/release-report";
import { Button, ButtonLink } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useSuites } from "@/lib/queries/evaluation";
import { useCan } from "@/lib/queries/me";
import { useTaskName } from "@/lib/queries/task";
import { useRouteParam, useUrlFilters } from "@/lib/queries/url";

export default function ReleaseReportPage() {
  const [task, name, router, can] = [useTaskName(), useRouteParam("name"), useRouter(), useCan()];
  const [filters] = useUrlFilters(["worker"]);
  const releases = taskPath(task, "releases");
  const actions = can("tasks.edit") && (
    <>
      <ButtonLink icon={Pencil} href={editorHref(task, name)}>
        Edit
      </ButtonLink>
      <ConfirmDialog
        trigger={<Button>Retire</Button>}
        title={`Retire ${name}?`}
        description="Promotions and worker swaps will no longer need a run of it, and its regression debt goes with it."
        confirm="Retire"
        danger
        reason
        success={`${name} is retired`}
        onConfirm={(reason) =>
          api("POST /tasks/{task}/suites/{name}/retirement", { task, name, reason }).then(() => router.push(releases))
        }
      />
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
