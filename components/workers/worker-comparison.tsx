"use client";

import { Shuffle, Upload } from "lucide-react";
import { RateBar } from "@/components/charts/rate-bar";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { Stat } from "@/components/ui/stat";
import { formatCount, plural } from "@/lib/common/format";
import { withQuery } from "@/lib/common/paths";
import { casesLink } from "@/lib/queries/case-links";
import { useApiQuery } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { useUrlFilters } from "@/lib/queries/url";
import { workerName } from "@/lib/rules/governance/wording";
import type { PairedResult, WorkerComparison } from "@/lib/schemas/workers";
import { drawHref, nameOf, type WorkersLook } from "./links";

/** Is one worker better than another? It opens on the two newest that have labels, or else the two newest. */
export function WorkerComparisonCard({ look: { task, property, workers } }: { look: WorkersLook }) {
  const [asked, choose] = useUrlFilters(["a", "b", "unnamed"]);
  const names = workers.flatMap(({ worker }) => worker ?? []);
  const labelled = workers.flatMap(({ worker, labelled }) => (labelled && worker) || []);
  const likeliest = labelled.length > 1 ? [...labelled, ...names] : names;
  const hasUnnamed = names.length < workers.length;
  const a = asked.a ?? likeliest.find((name) => name !== asked.b);
  // With no b, a is compared with the cases that name no worker.
  const b = asked.unnamed ? undefined : (asked.b ?? likeliest.find((name) => name !== a));
  const pair = a && (b || hasUnnamed) ? { task, property, a, b } : null;
  const query = useApiQuery("GET /tasks/{task}/workers/comparison", pair);
  if (!a || !pair) return null;
  const newest = names[0] ?? a;

  const named = [...new Set([...names, a, ...(b ? [b] : [])])];
  const others = named.filter((name) => b || name !== a);
  const unnamed = hasUnnamed ? [{ value: "", label: nameOf({ worker: null }) }] : [];
  const compare = (one: string, other?: string) => choose({ a: one, b: other, unnamed: other ? null : "1" });
  return (
    <Card aria-label="Comparison">
      <div className="mb-4 flex flex-wrap items-center gap-2">
        Is{" "}
        <Select
          aria-label="Worker"
          className="w-44"
          options={named}
          value={a}
          onChange={({ target: { value } }) => compare(value, value === b ? a : b)}
        />{" "}
        better than
        <Select
          aria-label="Against"
          className="w-44"
          options={[...others, ...unnamed]}
          value={b ?? ""}
          onChange={({ target: { value } }) => compare(value === a && b ? b : a, value)}
        />
        ?
        <span className="text-muted wrap-anywhere">
          The newest is {newest}
          {labelled.includes(newest) ? "." : ", which has no labels yet."}
        </span>
      </div>
      <QueryView query={query}>
        {(comparison) => (
          <div aria-busy={query.isPlaceholderData} className="transition-opacity aria-busy:opacity-60">
            <Answer task={task} comparison={comparison} />
            {comparison.difference.estimate !== null && <Figures task={task} comparison={comparison} />}
          </div>
        )}
      </QueryView>
    </Card>
  );
}

type Props = { task: string; comparison: WorkerComparison };

function Answer({ task, comparison: { answer, nextStep, property, unlabelled, labelsNeeded } }: Props) {
  const can = useCan();
  const step = unlabelled
    ? can("samples.draw") && (
        <ButtonLink size="sm" icon={Shuffle} href={drawHref(task, property, labelsNeeded ?? undefined)}>
          Draw a sample
        </ButtonLink>
      )
    : can("tasks.edit") && (
        <ButtonLink size="sm" icon={Upload} href={withQuery("/import", { task })}>
          Bring in more cases
        </ButtonLink>
      );
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2">
      <div className="min-w-0 flex-1 basis-72 wrap-anywhere">
        <h2 className="text-lg font-medium text-pretty">{answer}</h2>
        {nextStep && <p className="text-muted mt-0.5 text-pretty">{nextStep}</p>}
      </div>
      {nextStep && step}
    </div>
  );
}

const RESULTS: [PairedResult, string][] = [
  ["better", "It did better on"],
  ["worse", "It did worse on"],
  ["same", "No difference on"],
];

function Figures({ task, comparison: { property, a, b, pairs, sharedInputs, sampledInputs } }: Props) {
  // The case list cannot pick out the cases that name no worker.
  const casesOf = (own: typeof b, count: number, pairedResult?: PairedResult) => {
    const [worker, pairedWith] = [own.worker, (own === a ? b : a).worker];
    return worker && pairedWith ? casesLink(task, { property, worker, pairedWith, pairedResult }, count) : undefined;
  };
  const labelsOf = (own: typeof b) => {
    const [href, labels] = [casesOf(own, own.labelled), plural(own.labelled, "label")];
    return href ? (
      <Link className="link" href={href}>
        {labels}
      </Link>
    ) : (
      labels
    );
  };
  const called = ({ worker }: typeof b) => worker ?? workerName(null);
  return (
    <>
      <div className="mt-4 grid gap-x-8 gap-y-3 sm:grid-cols-2 xl:grid-cols-[1fr_1fr_auto]">
        {[a, b].map((own) => (
          <RateBar
            key={own.worker}
            label={<span className="wrap-anywhere">{called(own)} passes</span>}
            rate={own.passRate}
            digits={1}
            href={casesOf(own, own.labelled)}
          />
        ))}
        <div className="flex flex-wrap gap-x-8 gap-y-3 sm:col-span-2 xl:col-span-1">
          {RESULTS.map(([result, label]) => (
            <Stat
              key={result}
              label={label}
              value={formatCount(pairs[result].inputs)}
              hint={pairs[result].inputs === 1 ? "input" : "inputs"}
              href={casesOf(a, pairs[result].cases, result)}
            />
          ))}
        </div>
      </div>
      <p className="text-muted mt-3 text-xs wrap-anywhere">
        Both answered {plural(sharedInputs, "input")}
        {sampledInputs < sharedInputs && `, and labelled samples cover ${formatCount(sampledInputs)} of them`}. The
        rates count each input once, and rest on {labelsOf(a)} of {a.worker} and {labelsOf(b)} of {called(b)}. The three
        counts are of the inputs where both answers have a label. Ranges are 95% intervals for one look: choose how many
        to label before you start, and do not stop as soon as one is ahead.
      </p>
    </>
  );
}
