"use client";

import { SuiteForm } from "@/components/releases/suite-form";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { taskPath } from "@/lib/common/paths";
import { useSuites } from "@/lib/queries/evaluation";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

export default function SuiteEditorPage() {
  const name = useTaskName();
  const [task, query] = [useTask(name).data, useSuites(name)];
  const [{ suite }] = useUrlFilters(["suite"]);
  if (!task) return null;
  return (
    <QueryView query={query}>
      {({ suites }) => {
        const current = suites.find((it) => it.name === suite);
        return (
          <>
            <PageHeader
              nested
              title={current ? `Edit ${current.name}` : "New suite"}
              description={
                current && "Saving makes a new version, which the ledger records and every worker is then held to."
              }
              back={{ href: taskPath(name, "releases"), label: "Releases" }}
            />
            <SuiteForm key={suite} task={task} suites={suites} current={current} />
          </>
        );
      }}
    </QueryView>
  );
}
