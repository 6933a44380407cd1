"use client";

import { useQueryClient } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { CaseContent } from "@/components/case-content/case-content";
import { useCases } from "@/components/cases/case-list";
import { GoldNote } from "@/components/cases/gold-note";
import { LabelEntry } from "@/components/cases/label-entry";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { useKeys } from "@/components/ui/use-keys";
import { plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useRubrics } from "@/lib/queries/evaluation";
import { useApiQuery, useMorePages } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { humanEvaluator } from "@/lib/rules/evaluators";
import { propertyName } from "@/lib/rules/plain-names";
import type { TaskDetail } from "@/lib/schemas/task";
import { RulingForm } from "../cases/ruling-form";

type Subject = { task: TaskDetail; property: string };

/** The disputes one at a time. The judges' verdicts are left out, so that they do not tip the ruling. */
export function Triage({ task, property, className }: Subject & { className?: string }) {
  const client = useQueryClient();
  const filters = { gold: "disputed", property, class: className };
  const list = useCases(task.task, filters);
  const total = useApiQuery("GET /tasks/{task}/case-count", { task: task.task, ...filters });
  const [ruled, setRuled] = useState<string[]>([]);
  const [place, setPlace] = useState(0);
  const open = list.data?.filter(({ id }) => !ruled.includes(id)) ?? [];
  const at = Math.min(place, open.length - 1);
  const [current, next] = [open[at], open[at + 1]];
  const move = (by: number) => setPlace(Math.max(0, Math.min(open.length - 1, at + by)));
  useKeys({ j: () => move(1), k: () => move(-1) });
  useApiQuery("GET /tasks/{task}/cases/{id}", next ? { task: task.task, id: next.id } : null);

  useMorePages(list, open.length - at < 5);
  const { hasNextPage } = list;

  function onRuled(id: string) {
    setRuled([...ruled, id]);
    void client.invalidateQueries({ refetchType: "none" });
    void total.refetch();
  }
  const back = withQuery(taskPath(task.task, "agreement"), { property });

  return (
    <>
      <PageHeader
        nested
        title={`Disputes on ${propertyName(property)}`}
        back={{ href: back, label: "Agreement" }}
        badges={className && <Badge>{className}</Badge>}
        description={
          current && (
            <span role="status">
              Case {current.id}: {at + 1} of {plural((hasNextPage && total.data?.count) || open.length, "open dispute")}
            </span>
          )
        }
        actions={
          current && (
            <>
              <Button shortcut="K" disabled={at === 0} onClick={() => move(-1)}>
                Previous
              </Button>
              <Button shortcut="J" disabled={!next} onClick={() => move(1)}>
                Skip
              </Button>
            </>
          )
        }
      />
      <QueryView query={list}>
        {() =>
          current ? (
            <Dispute key={current.id} {...{ task, property }} id={current.id} onRuled={() => onRuled(current.id)} />
          ) : (
            !hasNextPage && (
              <EmptyState
                icon={CircleCheck}
                title="No dispute is open"
                action={<ButtonLink href={back}>See the agreement</ButtonLink>}
              >
                A case comes here when the people who labelled it differ, when it is skipped or cannot be judged, or
                when its <Term id="gold">gold</Term> is challenged.
              </EmptyState>
            )
          )
        }
      </QueryView>
    </>
  );
}

function Dispute({ task, property, id, onRuled }: Subject & { id: string; onRuled: () => void }) {
  const mayRule = useCan()("gold.manage");
  return (
    <QueryView query={useApiQuery("GET /tasks/{task}/cases/{id}", { task: task.task, id })}>
      {(item) => {
        const labels = item.labels?.filter((it) => it.property === property) ?? [];
        const gold = item.gold?.find((it) => it.property === property);
        return (
          <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_24rem]">
            <div className="min-w-0 space-y-3">
              <ul aria-label="Labels" className="grid grid-cols-[repeat(auto-fit,minmax(14rem,1fr))] gap-3">
                {labels
                  .filter(({ status }) => status === "live")
                  .map((label) => (
                    <li key={label.id} className="bg-surface shadow-card rounded-xl border p-4">
                      <LabelEntry label={label} />
                    </li>
                  ))}
              </ul>
              <CaseContent content={item} />
            </div>
            <div className="space-y-3 lg:sticky lg:top-4">
              <GoldNote gold={gold} />
              {!mayRule && <Notice>An owner rules on disputes.</Notice>}
              {item.blind && <Notice>You hold this case for review, so you cannot also rule on it.</Notice>}
              {gold?.ruling && gold.ruling !== "barred" && (
                <Card title="Your ruling">
                  <RulingForm task={task.task} caseId={id} property={property} invalidate={false} onRuled={onRuled} />
                </Card>
              )}
              <RubricInForce task={task} property={property} />
            </div>
          </div>
        );
      }}
    </QueryView>
  );
}

function RubricInForce({ task, property }: Subject) {
  const ref = humanEvaluator(task.declaration, property)?.evaluation_basis.ref;
  const rubric = useRubrics(task.task).data?.rubrics.find((it) => it.ref === ref);
  if (!rubric) return null;
  return (
    <Card title="Rubric" description={<span className="whitespace-pre-wrap">{rubric.instructions}</span>}>
      <ul className="list-disc space-y-1 pl-4 wrap-anywhere">
        {rubric.criteria.map(({ id, text, required }) => (
          <li key={id}>
            {text} {!required && <span className="text-muted">(does not fail the case)</span>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
