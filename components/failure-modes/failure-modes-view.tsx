"use client";

import { Plus, Search, Shuffle, Tags } from "lucide-react";
import { useRouter } from "next/navigation";
import { PropertyChoice } from "@/components/cases/tag-input";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Field, Input, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Term } from "@/components/ui/term";
import { taskPath } from "@/lib/common/paths";
import { useCan } from "@/lib/queries/me";
import { isJudge } from "@/lib/rules/evaluators";
import { BreakdownCard } from "./breakdown-card";
import { ModesCard } from "./modes-card";
import { OverTime } from "./over-time";
import { ProposeModesDialog } from "./propose-modes-dialog";
import { SummaryCard } from "./summary-card";
import { casesHref, type View } from "./view";

type Props = { view: View; onChange: (filters: { property?: string; tag?: string }) => void };

export function FailureModesView({ view, onChange }: Props) {
  const { task, modes } = view;
  const { byClass, byWorker, overTime, tags, followed } = modes;
  const can = useCan();
  const router = useRouter();
  const hasJudge = task.evaluators.some((it) => it.property === modes.property && isJudge(it));
  const mayAsk = can("evaluators.run") && !task.archived;
  const hasBreakdown = byClass.length > 0 || byWorker.length > 1 || overTime.length > 1;

  return (
    <>
      <div className="flex flex-wrap items-end justify-between gap-3">
        <Form
          role="search"
          className="flex w-full max-w-md gap-2 space-y-0!"
          onSubmit={(values) => router.push(casesHref(view, { note: values.text("note") }))}
        >
          <Input type="search" name="note" aria-label="Search the notes" placeholder="Search people’s notes" required />
          <Button type="submit" icon={Search} aria-label="Search" />
        </Form>
        <PropertyChoice task={task} value={modes.property} onChange={(property) => onChange({ property, tag: "" })} />
      </div>
      {modes.labelled > 0 ? (
        <SummaryCard
          view={view}
          actions={
            !hasJudge &&
            mayAsk && (
              <ButtonLink icon={Plus} href={taskPath(task.task, "evaluators", "new")}>
                Write a judge
              </ButtonLink>
            )
          }
        />
      ) : (
        <Card>
          <EmptyState
            icon={Tags}
            title="No pass rate yet"
            action={
              can("samples.draw") && (
                <ButtonLink variant="primary" icon={Shuffle} href={taskPath(task.task, "samples")}>
                  Draw a sample
                </ButtonLink>
              )
            }
          >
            Label a random sample of the whole task, and tag each failure with what is wrong. This page then shows how
            often the work fails, and in which ways. It needs no judge.
          </EmptyState>
        </Card>
      )}
      {task.caseCount > 0 && <ModesCard view={view} actions={mayAsk && <ProposeModesDialog view={view} />} />}
      {hasBreakdown && tags.length > 1 && (
        <Field label="Failure mode to follow below" className="max-w-xs">
          <Select
            options={tags.map(({ tag }) => tag)}
            value={followed[0]}
            onChange={({ target }) => onChange({ tag: target.value })}
          />
        </Field>
      )}
      {overTime.length > 1 && <OverTime view={view} />}
      {byClass.length > 0 && <BreakdownCard view={view} by="class" rows={byClass} />}
      {byWorker.length > 1 && <BreakdownCard view={view} by="worker" rows={byWorker} />}
      {modes.labelled > 0 && (
        <p className="text-muted max-w-3xl text-xs">
          Ranges are 95% <Term id="interval">intervals</Term>. They allow for cases that belong together, such as
          several answers to one question.
          {modes.sealed > 0 && " The test set's labels count only in the pass rate, overall and by class."}
        </p>
      )}
    </>
  );
}
