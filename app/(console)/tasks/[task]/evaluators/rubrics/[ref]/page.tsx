"use client";

import { Pencil } from "lucide-react";
import { CriteriaCalibration } from "@/components/rubrics/criteria-calibration";
import { RubricCard } from "@/components/rubrics/rubric-card";
import { RubricDiff } from "@/components/rubrics/rubric-diff";
import { usersOf } from "@/components/rubrics/rubrics-card";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Select } from "@/components/ui/field";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useRouteParam, useUrlFilters } from "@/lib/queries/url";
import type { Rubric } from "@/lib/schemas/rubric";

export default function RubricPage() {
  const [name, ref, can] = [useTaskName(), useRouteParam("ref"), useCan()];
  const task = useTask(name).data;
  const query = useApiQuery("GET /tasks/{task}/rubrics/{ref}/versions", { task: name, ref });
  const [filters, setFilters] = useUrlFilters(["version", "since"]);
  if (!task) return null;
  const users = usersOf(task, ref).map(evaluatorName);
  return (
    <QueryView query={query}>
      {({ versions }) => {
        const inForce = versions[0]!;
        const shown = versions.find(({ version }) => String(version) === filters.version) ?? inForce;
        const earlier = versions.filter(({ version }) => version < shown.version);
        const before = earlier.find(({ version }) => String(version) === filters.since) ?? earlier[0];
        const choose = (filter: "version" | "since", label: string, among: Rubric[], chosen: Rubric) =>
          among.length > 1 && (
            <Select
              aria-label={label}
              className="w-44"
              options={among.map((it) => ({
                value: String(it.version),
                label: `Version ${it.version}${it === inForce ? ", in force" : ""}`,
              }))}
              value={chosen.version}
              onChange={({ target }) => setFilters({ [filter]: target.value })}
            />
          );
        return (
          <>
            <PageHeader
              nested
              title={ref}
              description={
                users.length ? (
                  <>
                    The <Term id="rubric">rubric</Term> of {formatList(users)}.
                  </>
                ) : (
                  "No declared evaluator names it yet."
                )
              }
              back={{ href: taskPath(name, "evaluators"), label: "Evaluators" }}
              actions={
                <>
                  {choose("version", "Version", versions, shown)}
                  {can("tasks.edit") && (
                    <ButtonLink icon={Pencil} href={withQuery(taskPath(name, "evaluators", "rubrics"), { edit: ref })}>
                      Edit
                    </ButtonLink>
                  )}
                </>
              }
            />
            <div className={`grid items-start gap-4 ${before ? "lg:grid-cols-[3fr_2fr]" : ""}`}>
              <RubricCard task={name} rubric={shown} />
              {before && (
                <Card
                  title={`Changes since version ${before.version}`}
                  actions={choose("since", "Compare with", earlier, before)}
                >
                  <RubricDiff before={before} after={shown} />
                </Card>
              )}
            </div>
            <CriteriaCalibration task={task} rubric={inForce} />
          </>
        );
      }}
    </QueryView>
  );
}
