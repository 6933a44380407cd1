"use client";

import { BookOpen, Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { Time } from "@/components/ui/time";
import { plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useRubrics } from "@/lib/queries/evaluation";
import { useCan } from "@/lib/queries/me";
import type { TaskDetail } from "@/lib/schemas/task";

export const usersOf = (task: TaskDetail, ref: string) =>
  task.evaluators.filter((it) => it.evaluation_basis.ref === ref);

export function RubricsCard({ task }: { task: TaskDetail }) {
  const query = useRubrics(task.task);
  const add = useCan()("tasks.edit") && (
    <ButtonLink icon={Plus} href={taskPath(task.task, "evaluators", "rubrics")}>
      New rubric
    </ButtonLink>
  );
  return (
    <Card flush title="Rubrics" description="What reviewers and judges hold the work to." actions={add}>
      <QueryView query={query}>
        {({ rubrics }) =>
          rubrics.length ? (
            <ul aria-label="Rubrics" className="divide-y">
              {rubrics.map(({ ref, version, criteria, examples = [], createdAt }) => (
                <li key={ref} className="flex flex-wrap items-center justify-between gap-x-6 gap-y-1 px-4 py-3 sm:px-5">
                  <div className="min-w-0 wrap-anywhere">
                    <Link className="link font-medium" href={taskPath(task.task, "evaluators", "rubrics", ref)}>
                      {ref}
                    </Link>
                    <div className="text-muted text-xs">
                      {plural(criteria.length, "criterion", "criteria")} · {plural(examples.length, "example")} · named
                      by {plural(usersOf(task, ref).length, "evaluator")}
                    </div>
                  </div>
                  <span className="text-muted">
                    Version {version}, <Time value={createdAt} />
                  </span>
                </li>
              ))}
            </ul>
          ) : (
            <EmptyState icon={BookOpen} title="No rubric yet">
              Write down what must be true of good work, so that people and judges answer the same question.
            </EmptyState>
          )
        }
      </QueryView>
    </Card>
  );
}
