"use client";

import { ArrowRight, PackageCheck, Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { plural } from "@/lib/common/format";
import { useCan } from "@/lib/queries/me";
import { decisionSentence } from "@/lib/rules/release/wording";
import type { SuiteList } from "@/lib/schemas/suite";
import { DecisionBadge } from "./decision-badge";
import { editorHref, reportHref } from "./links";

/** Each suite with the decision on its newest worker. */
export function SuitesCard({ task, suites }: { task: string; suites: SuiteList["suites"] }) {
  const add = useCan()("tasks.edit") && (
    <ButtonLink variant={suites.length ? "secondary" : "primary"} icon={Plus} href={editorHref(task)}>
      New suite
    </ButtonLink>
  );
  if (!suites.length) {
    return (
      <Card>
        <EmptyState icon={PackageCheck} title="No release gate yet" action={add}>
          A suite lists the scenarios that each new version of the worker must pass. Write one, or start from any failed
          case by making it a regression scenario.
        </EmptyState>
      </Card>
    );
  }
  return (
    <Card
      flush
      title="Suites"
      description="A promotion or a change of worker needs a passing run of each."
      actions={add}
    >
      <ul aria-label="Suites" className="divide-y">
        {suites.map(({ name, version, scenarios, evaluators, workers, decision }) => (
          <li key={name} className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 px-4 py-3.5 sm:px-5">
            <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
              <p className="text-base font-medium">
                <span className="mr-2">
                  {decision
                    ? `${decisionSentence(workers[0]!, decision, name)}.`
                    : `No worker has run the suite “${name}”.`}
                </span>
                {decision && <DecisionBadge decision={decision} />}
              </p>
              <p className="text-muted">
                Version {version} · {plural(scenarios.length, "scenario")} · {plural(evaluators.length, "evaluator")} ·
                run by {plural(workers.length, "worker")}
              </p>
            </div>
            <ButtonLink icon={ArrowRight} href={reportHref(task, name)} aria-label={`Report of ${name}`}>
              Report
            </ButtonLink>
          </li>
        ))}
      </ul>
    </Card>
  );
}
