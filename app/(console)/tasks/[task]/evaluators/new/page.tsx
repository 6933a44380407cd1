"use client";

import { DraftForm } from "@/components/evaluators/draft-form";
import { laneOf, LANES } from "@/components/evaluators/methods";
import { AddEvaluatorDialog } from "@/components/tasks/add-evaluator-dialog";
import { Card } from "@/components/ui/card";
import { RadioCards } from "@/components/ui/choice";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath } from "@/lib/common/paths";
import { useRunnables } from "@/lib/queries/evaluation";
import { useTask, useTaskName } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";

export default function NewEvaluatorPage() {
  const name = useTaskName();
  const [task, query] = [useTask(name).data, useRunnables(name)];
  const [params, setParams] = useUrlFilters(["lane", "from"]);
  if (!task) return null;
  return (
    <QueryView query={query}>
      {({ runnables }) => {
        const from = runnables.find(({ id }) => String(id) === params.from);
        const lane = from ? laneOf(from) : LANES.find(({ value }) => value === params.lane);
        return (
          <>
            <PageHeader
              nested
              title={from ? `A new version of ${evaluatorName(from.key)}` : "Add an evaluator"}
              description={from && "It starts as a draft, with no rates of its own. The old version stays as it is."}
              back={{ href: taskPath(name, "evaluators"), label: "Evaluators" }}
            />
            {!from && (
              <Card>
                <RadioCards
                  label="Could an exact check, or a look at the outcome, decide it?"
                  className="md:grid-cols-3"
                  options={LANES}
                  value={lane?.value}
                  onChange={(chosen) => setParams({ lane: chosen })}
                />
              </Card>
            )}
            {lane ? (
              <DraftForm key={`${lane.value} ${from?.id}`} task={task} lane={lane} from={from} />
            ) : (
              <Card
                title="It already runs somewhere else"
                description="Declare it, and send its verdicts by the API or an import."
                actions={<AddEvaluatorDialog task={task} />}
              />
            )}
          </>
        );
      }}
    </QueryView>
  );
}
