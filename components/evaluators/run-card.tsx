"use client";

import { Play, Shuffle } from "lucide-react";
import { useState } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Segmented } from "@/components/ui/choice";
import { Progress } from "@/components/ui/progress";
import { QueryView, Skeleton } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { Time } from "@/components/ui/time";
import { formatCount, formatMoney, plural } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { RunScope, RunView } from "@/lib/schemas/runnable";
import { paramsOf, type Subject } from "./methods/subject";
import { scheduleWords } from "./wording";

const SCOPES = [
  { value: "all", label: "Every case" },
  { value: "gold", label: "Cases with gold" },
] as const;

const tally = ({ done, total, errors, costUsd }: RunView) =>
  [
    `${formatCount(done)} of ${plural(Math.max(total, done), "case")}`,
    errors && plural(errors, "error"),
    costUsd && formatMoney(costUsd),
  ]
    .filter(Boolean)
    .join(" · ");

function Running({ run, ...subject }: Subject & { run: RunView }) {
  const cancel = useApiMutation(() => api("DELETE /tasks/{task}/runnables/{id}/run", paramsOf(subject)), {
    toastError: true,
  });
  const may = useCan()("evaluators.run");
  return (
    <div className="flex items-end gap-4">
      <div className="min-w-0 flex-1 space-y-2">
        <p className="tabular-nums">
          Judged {tally(run)}
          {run.costUsd > 0 && run.done < run.total && (
            <span className="text-muted">
              {" "}
              · about {formatMoney((run.costUsd / run.done) * run.total)} in all, at this rate
            </span>
          )}
        </p>
        <Progress label="Cases judged" value={run.done} max={run.total} />
      </div>
      {may && (
        <Button pending={cancel.isPending} onClick={() => cancel.mutate()}>
          Cancel the run
        </Button>
      )}
    </div>
  );
}

function Offer({ over, ...subject }: Subject & { over: RunScope }) {
  const { task, runnable } = subject;
  const query = useApiQuery("GET /tasks/{task}/runnables/{id}/estimate", { ...paramsOf(subject), over }, { gcTime: 0 });
  const start = useApiMutation(() => api("POST /tasks/{task}/runnables/{id}/run", { ...paramsOf(subject), over }), {
    toastError: true,
  });
  const draft = runnable.status === "draft";
  const draw = withQuery(taskPath(task.task, "samples"), { draw: 1, property: runnable.identity.property });
  return (
    <QueryView query={query} loading={<Skeleton rows={1} />}>
      {({ cases, costUsd, measuredCalls, capLeftUsd }) => (
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
          {cases ? (
            <p className="min-w-0 flex-1 basis-64">
              <span className="font-medium">
                {plural(cases, "case")} to judge, {costUsd ? `for about ${formatMoney(costUsd)}` : "at no cost"}.
              </span>{" "}
              {measuredCalls === 0 && costUsd > 0 && (
                <span className="text-muted">
                  That is a guess until its first calls: a model that thinks can cost many times more.{" "}
                </span>
              )}
              {capLeftUsd !== null && costUsd > 0 && (
                <span className={costUsd > capLeftUsd ? "text-warn" : "text-muted"}>
                  {formatMoney(capLeftUsd)} is left under this month’s cap
                  {costUsd > capLeftUsd && ", so the run will stop short"}.
                </span>
              )}
            </p>
          ) : (
            <p>
              {draft && !runnable.run ? "No case has gold yet. Label a sample first." : "No case is left to judge."}
            </p>
          )}
          {cases > 0 && (
            <Button
              variant={draft && !runnable.run ? "primary" : "secondary"}
              icon={Play}
              disabled={query.isPlaceholderData}
              pending={start.isPending}
              onClick={() => start.mutate()}
            >
              {draft ? "Try it on gold" : "Run now"}
            </Button>
          )}
          {!cases && draft && !runnable.run && (
            <ButtonLink icon={Shuffle} href={draw}>
              Draw a sample
            </ButtonLink>
          )}
        </div>
      )}
    </QueryView>
  );
}

/** A run on demand: its estimate before, its progress during, and its tally after. A draft runs only on gold. */
export function RunCard(subject: Subject) {
  const { status, run, paused } = subject.runnable;
  const draft = status === "draft";
  const [over, setOver] = useState<RunScope>(draft ? "gold" : "all");
  const running = run?.status === "running";
  const offers = useCan()("evaluators.run") && !running && !paused;
  return (
    <Card
      title={draft ? "Try this candidate" : "Runs"}
      description={
        draft ? (
          <>
            It judges the cases that have <Term id="gold">gold</Term>, out of sight of every dashboard.
          </>
        ) : (
          `${scheduleWords(subject.runnable)}.`
        )
      }
      actions={offers && !draft && <Segmented label="Run over" options={SCOPES} value={over} onChange={setOver} />}
    >
      {running && <Running {...subject} run={run} />}
      {offers && <Offer {...subject} over={over} />}
      {run && !running && (
        <p className="text-muted mt-1 text-xs">
          The last run began <Time value={run.createdAt} />
          {run.status === "cancelled" && " and was cancelled"}: {tally(run)}.
        </p>
      )}
    </Card>
  );
}
