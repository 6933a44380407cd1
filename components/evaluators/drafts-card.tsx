"use client";

import type { ReactNode } from "react";
import { RateBar } from "@/components/charts/rate-bar";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/choice";
import { Link } from "@/components/ui/link";
import { Table, type Column } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatDuration, formatMoney } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useApiQuery } from "@/lib/queries/hooks";
import { useTask } from "@/lib/queries/task";
import { useUrlFilters } from "@/lib/queries/url";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { TaskDetail } from "@/lib/schemas/task";
import type { Trial } from "@/lib/schemas/workbench";
import { methodName } from "./methods";
import { paramsOf, type Subject } from "./methods/subject";
import { useOutdated } from "./outdated-draft";
import { RunState } from "./run-state";
import { mistakesIn } from "./wording";

function Name({ task, runnable }: Subject) {
  const outdated = useOutdated(task.task, runnable);
  return (
    <div className="min-w-48 space-y-0.5 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-1.5">
        <Link className="link font-medium" href={taskPath(task.task, "evaluators", runnable.id)}>
          {evaluatorName(runnable.key)}
        </Link>
        <RunState runnable={runnable} />
        {outdated && <Badge tone="warn">Old rubric</Badge>}
      </div>
      <div className="text-muted text-xs">
        {methodName(runnable.method)} · written <Time value={runnable.createdAt} />
      </div>
    </div>
  );
}

/** One figure of a draft's trial. The cells of a row share one request. */
function Figure({ show, ...subject }: Subject & { show: (trial: Trial) => ReactNode }) {
  const tried = subject.runnable.run && paramsOf(subject);
  const { data, error, isLoading } = useApiQuery("GET /tasks/{task}/runnables/{id}/trial", tried);
  if (data?.judged) return show(data);
  return <span className="text-muted">{error ? "not loaded" : isLoading ? "…" : "not tried"}</span>;
}

function columnsOf(task: TaskDetail): Column<RunnableView>[] {
  const figures: (Omit<Column<RunnableView>, "cell"> & { show: (trial: Trial) => ReactNode })[] = [
    {
      header: "Catches failures (TPR)",
      term: "tpr",
      className: "min-w-48",
      show: ({ tpr }) => <RateBar rate={tpr} bar={task.policy.minTpr} />,
    },
    {
      header: "Passes good work (TNR)",
      term: "tnr",
      className: "min-w-48",
      show: ({ tnr }) => <RateBar rate={tnr} bar={task.policy.minTnr} />,
    },
    { header: "Wrong", align: "right", show: (it) => `${formatCount(mistakesIn(it))} of ${formatCount(it.judged)}` },
    { header: "Cost a case", align: "right", show: ({ costUsd }) => formatMoney(costUsd) },
    { header: "Latency", align: "right", show: ({ latencyMs }) => formatDuration(latencyMs) },
  ];
  return [
    { header: "Draft", cell: (runnable) => <Name task={task} runnable={runnable} /> },
    ...figures.map(({ show, className = "whitespace-nowrap", ...column }) => ({
      ...column,
      className,
      cell: (runnable: RunnableView) => <Figure task={task} runnable={runnable} show={show} />,
    })),
  ];
}

/** Evaluators that were written here and are in no declaration in force, with how each did on the working labels. */
export function DraftsCard({ task: name, runnables }: { task: string; runnables: RunnableView[] }) {
  const task = useTask(name).data;
  const [filters, setFilters] = useUrlFilters(["archived"]);
  const drafts = runnables.filter(({ status }) => status !== "registered");
  if (!task || !drafts.length) return null;
  const archived = drafts.filter(({ status }) => status === "archived").length;
  const toggle = archived > 0 && (
    <Checkbox
      label={`Show ${archived} archived`}
      checked={!!filters.archived}
      onChange={({ target }) => setFilters({ archived: target.checked ? "true" : null })}
    />
  );
  return (
    <Card
      flush
      title="Drafts"
      description="A draft is on no dashboard. These rates are on the labels that it was tuned on, so they flatter it."
      actions={toggle}
    >
      <Table
        label="Drafts"
        columns={columnsOf(task)}
        rows={drafts.filter(({ status }) => filters.archived || status !== "archived")}
        rowKey={({ id }) => id}
        empty={<p className="text-muted px-4 py-3 sm:px-5">Every draft is archived.</p>}
      />
    </Card>
  );
}
