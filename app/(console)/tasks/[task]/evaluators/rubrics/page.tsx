"use client";

import { RubricForm } from "@/components/rubrics/rubric-form";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { taskPath } from "@/lib/common/paths";
import { useRubrics } from "@/lib/queries/evaluation";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

export default function RubricEditorPage() {
  const name = useTaskName();
  const [task, query] = [useTask(name).data, useRubrics(name)];
  const [{ edit }] = useUrlFilters(["edit"]);
  if (!task) return null;
  return (
    <QueryView query={query}>
      {({ rubrics }) => {
        const current = rubrics.find(({ ref }) => ref === edit);
        return (
          <>
            <PageHeader
              nested
              title={current ? `Edit ${current.ref}` : "New rubric"}
              description={current && "Saving makes a new version. Labels keep the version that they were given under."}
              back={{ href: taskPath(name, "evaluators"), label: "Evaluators" }}
            />
            <RubricForm key={edit} task={task} rubrics={rubrics} current={current} />
          </>
        );
      }}
    </QueryView>
  );
}
