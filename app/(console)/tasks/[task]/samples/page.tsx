"use client";

import { ListChecks, Shuffle } from "lucide-react";
import { ClassReviewersCard } from "@/components/review/class-reviewers";
import { BudgetsCard } from "@/components/samples/budgets-card";
import { DRAFT_PARAMS } from "@/components/samples/draft";
import { DrawForm } from "@/components/samples/draw-form";
import { SamplesTable } from "@/components/samples/samples-table";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Dialog } from "@/components/ui/dialog";
import { QueryView } from "@/components/ui/query-view";
import { humanize, plural } from "@/lib/common/format";
import { withQuery } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";
import type { Sample, Samples } from "@/lib/schemas/sample";

function summary({ properties }: Samples) {
  if (!properties.length) return "No property has a human evaluator, so nothing can be labelled. Add one in Settings.";
  return properties.map(({ property, queued, uncovered }) => (
    <p key={property}>
      {humanize(property)}: {plural(queued, "case")} in the queue.{" "}
      {uncovered
        ? `The next sample is drawn from the ${plural(uncovered, "case")} that none covers.`
        : "Every case is covered, so a draw extends a sample."}
    </p>
  ));
}

export default function SamplesPage() {
  const [name, can] = [useTaskName(), useCan()];
  const task = useTask(name).data;
  const query = useApiQuery("GET /tasks/{task}/samples", { task: name }, { refetchInterval: 15_000 });
  const [params, setParams] = useUrlFilters(DRAFT_PARAMS);
  const close = () => setParams(Object.fromEntries(DRAFT_PARAMS.map((param) => [param, null])));
  const extend = ({ id, property, class: own }: Sample) =>
    setParams({ draw: "1", extend: String(id), property, class: own });
  const draws = can("samples.draw");

  const actions = ({ properties }: Samples) => (
    <>
      {can("review.label") && properties.some(({ queued }) => queued > 0) && (
        <ButtonLink icon={ListChecks} href={withQuery("/review/label", { task: name })}>
          Label them
        </ButtonLink>
      )}
      {draws && properties.length > 0 && (
        <Button variant="primary" icon={Shuffle} onClick={() => setParams({ draw: "1" })}>
          Draw a sample
        </Button>
      )}
    </>
  );
  return (
    <>
      <QueryView query={query}>
        {(data) => (
          <>
            <BudgetsCard task={name} budgets={data.budgets} />
            <Card flush title="Samples" description={summary(data)} actions={actions(data)}>
              <SamplesTable samples={data.samples} onExtend={draws ? extend : undefined} />
            </Card>
            <ClassReviewersCard task={name} />
          </>
        )}
      </QueryView>
      {task && draws && (
        <Dialog
          size="lg"
          title={params.extend ? `Extend sample ${params.extend}` : "Draw a sample"}
          open={!!params.draw}
          onOpenChange={close}
        >
          <DrawForm task={task} params={params} onDone={close} />
        </Dialog>
      )}
    </>
  );
}
