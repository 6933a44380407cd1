"use client";

import { ArrowRight } from "lucide-react";
import { Table } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatInterval, formatPercent } from "@/lib/common/format";
import { useApiQuery, useDebounced } from "@/lib/queries/hooks";
import type { Forecast } from "@/lib/schemas/sample";
import { designOf, type Draft } from "./draft";

type Row = Forecast["evaluators"][number];

const change = (rate: "tpr" | "tnr") =>
  function Change({ now, after }: Row) {
    return (
      <span className="flex items-center gap-1.5 whitespace-nowrap tabular-nums">
        <span className="text-muted">{formatInterval(now[rate])}</span>
        <ArrowRight aria-label="becomes" role="img" className="text-muted size-3.5" />
        <span className="font-medium">{formatInterval(after[rate])}</span>
      </span>
    );
  };

/** What the labels should do to each judge's intervals. */
export function ForecastTable({ task, draft }: { task: string; draft: Draft }) {
  const {
    properties: [property],
    size,
    by,
    failShare,
    class: name,
  } = designOf(useDebounced(draft, 200));
  const ready = property !== undefined && size >= 1 && size <= 100_000;
  const query = { size, by: by[0], and: by[1], failShare, class: name };
  const { data } = useApiQuery("GET /tasks/{task}/samples/forecast", ready ? { task, property, ...query } : null);
  if (!data?.evaluators.length) return null;
  return (
    <div className="bg-subtle/50 overflow-clip rounded-lg border">
      <Table
        label="Forecast"
        rows={data.evaluators}
        rowKey={({ key }) => key}
        columns={[
          { header: "What to expect of the intervals, in %", cell: ({ key }) => evaluatorName(key) },
          { header: "Catches failures", term: "tpr", cell: change("tpr") },
          { header: "Passes good work", term: "tnr", cell: change("tnr") },
        ]}
      />
      <p className="text-muted border-t px-4 py-2 text-xs sm:px-5">
        A forecast, if {formatPercent(data.failRate)} of the work fails and the judges go on as they have.
        {data.evaluators.some(({ assumed }) => assumed) &&
          " A judge with too few labels is taken to be right 90% of the time."}
      </p>
    </div>
  );
}
