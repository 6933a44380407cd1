"use client";

import { RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { Segmented } from "@/components/ui/choice";
import { Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { evaluatorName, evaluatorOptions } from "@/lib/common/evaluator-name";
import { formatCount, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { useRunnables } from "@/lib/queries/evaluation";
import { useApiQuery } from "@/lib/queries/hooks";
import { useUrlFilters } from "@/lib/queries/url";
import type { Comparison, Moved } from "@/lib/schemas/runnable";
import type { TaskDetail } from "@/lib/schemas/task";
import { paramsOf, type Subject } from "./methods/subject";

const LISTS = { broke: "Broke", fixed: "Fixed", wrong: "Differs from gold" };

function headline({ incumbent, judged, compared, fixed, broke, wrong }: Comparison) {
  if (compared && incumbent) {
    const on = `Against ${evaluatorName(incumbent)}, on the ${plural(compared, "case")} with gold that both have judged.`;
    return { title: `Fixed ${formatCount(fixed.count)}, broke ${formatCount(broke.count)}`, description: on };
  }
  return {
    title: `Differs from gold on ${formatCount(wrong.count)} of ${plural(judged, "case")}`,
    description: incumbent ? `${evaluatorName(incumbent)} has judged none of them.` : undefined,
  };
}

function Rates({ task: { policy }, rates }: { task: TaskDetail; rates: Comparison["rates"] }) {
  const columns = [
    { rate: "tpr", bar: policy.minTpr },
    { rate: "tnr", bar: policy.minTnr },
  ] as const;
  return (
    <div className="grid gap-x-10 gap-y-4 md:grid-cols-2">
      {columns.map(({ rate, bar }) => (
        <div key={rate} className="min-w-0 space-y-1.5">
          <h3 className="text-muted text-xs font-medium">
            <Term id={rate} />
          </h3>
          {rates.map((it, at) => (
            <div key={it.evaluator} className="grid grid-cols-[5rem_minmax(0,1fr)] items-center">
              <span title={evaluatorName(it.evaluator)}>{at ? "The other" : "This one"}</span>
              <RateBar rate={it[rate]} bar={bar} tone={at ? "neutral" : undefined} />
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}

function Cases({ task, label, moved }: { task: string; label: string; moved: Moved }) {
  if (!moved.count) return <p className="text-muted">No such case.</p>;
  return (
    <ul aria-label={label} tabIndex={0} className="max-h-96 divide-y overflow-y-auto rounded-lg border">
      {moved.cases.map(({ id, gold, candidate, incumbent, reason }) => (
        <li key={id} className="space-y-1 px-3 py-2 wrap-anywhere">
          <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
            <Link className="link mr-auto font-medium max-sm:w-full" href={taskPath(task, "cases", id)}>
              {id}
            </Link>
            {Object.entries({ Gold: gold, "This one": candidate, "The other": incumbent }).map(
              ([who, verdict]) =>
                verdict && (
                  <span key={who} className="text-muted inline-flex items-center gap-1.5 text-xs whitespace-nowrap">
                    {who} <VerdictBadge verdict={verdict} />
                  </span>
                ),
            )}
          </div>
          {reason && <p className="text-muted">{reason}</p>}
        </li>
      ))}
      {moved.count > moved.cases.length && (
        <li className="text-muted px-3 py-2">And {formatCount(moved.count - moved.cases.length)} more.</li>
      )}
    </ul>
  );
}

/** An evaluator against gold, and against the incumbent or any draft, once it has judged any case that has gold. */
export function ComparisonCard(subject: Subject) {
  const { task, runnable } = subject;
  const [{ against, show }, setFilters] = useUrlFilters(["against", "show"]);
  const query = useApiQuery("GET /tasks/{task}/runnables/{id}/comparison", { ...paramsOf(subject), against });
  const drafts = (useRunnables(task.task).data?.runnables ?? []).filter(
    ({ status, run }) => status !== "registered" && run,
  );
  const rivals = [...task.evaluators, ...drafts.map(({ key, identity }) => ({ ...identity, key }))]
    .filter((it) => it.property === runnable.identity.property && it.technique !== "human" && it.key !== runnable.key)
    .map(({ key }) => key);
  return (
    <QueryView query={query} loading={null}>
      {(comparison) => {
        if (!comparison.judged || (runnable.status === "draft" && runnable.run?.status === "running")) return null;
        // An LLM judge's workbench already lists all that it gets wrong.
        const lists = [
          ...(comparison.compared ? (["broke", "fixed"] as const) : []),
          ...(runnable.method.kind === "judge" ? [] : (["wrong"] as const)),
        ];
        const list = lists.find((it) => it === show) ?? lists.find((it) => comparison[it].count) ?? lists.at(-1);
        const rival = rivals.some((key) => key !== comparison.incumbent) && (
          <Select
            aria-label="Compare with"
            className="w-72"
            options={[
              ...(comparison.incumbent ? [] : [{ value: "", label: "Compare with…" }]),
              ...evaluatorOptions([...new Set(rivals)]),
            ]}
            value={comparison.incumbent ?? ""}
            onChange={({ target }) => setFilters({ against: target.value })}
          />
        );
        return (
          <Card {...headline(comparison)} actions={rival}>
            <div className="space-y-4">
              <Rates task={task} rates={comparison.rates} />
              {list && lists.length > 1 && (
                <Segmented
                  label="Cases to list"
                  options={lists.map((value) => ({
                    value,
                    label: `${LISTS[value]} ${formatCount(comparison[value].count)}`,
                  }))}
                  value={list}
                  onChange={(value) => setFilters({ show: value })}
                />
              )}
              {list && <Cases task={task.task} label={LISTS[list]} moved={comparison[list]} />}
              <p className="text-muted text-xs">
                Rates use the sampled working labels, with 95% <Term id="interval">intervals</Term>, and leave out cases
                that a prompt was built from. A prompt that was tuned on these labels looks better on them than it is.
              </p>
            </div>
          </Card>
        );
      }}
    </QueryView>
  );
}
