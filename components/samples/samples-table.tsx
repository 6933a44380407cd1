"use client";

import { Shuffle } from "lucide-react";
import { TakeBackButton } from "@/components/mending/take-back-button";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Progress } from "@/components/ui/progress";
import { LongTable } from "@/components/ui/long-table";
import type { Column } from "@/components/ui/table";
import { Term } from "@/components/ui/term";
import { Time } from "@/components/ui/time";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatDay, formatList, humanize, plural } from "@/lib/common/format";
import type { Round, Sample } from "@/lib/schemas/sample";

export function strategyOf({ by, overlap }: Pick<Round, "by" | "overlap">) {
  const judges = formatList(by.map(evaluatorName));
  const lean = by.length > 1 ? `, with more from where ${judges} differ` : `, with more from the fails of ${judges}`;
  return `at random${by.length ? lean : ""}${overlap > 1 ? `, labelled by up to ${overlap} people` : ""}`;
}

const describeRound = (round: Round) =>
  `${formatCount(round.drawn)} ${round.imported ? "imported as a random draw" : strategyOf(round)}`;

const population = ({ cases, class: name, from, to }: Sample) =>
  [
    plural(cases, "case"),
    name && `of the class ${name}`,
    from && `from ${formatDay(from)}`,
    to && `to ${formatDay(to)}`,
  ]
    .filter(Boolean)
    .join(" ");

const SHOWN_ROUNDS = 3;

const COLUMNS: Column<Sample>[] = [
  {
    header: "Sample",
    term: "sample",
    className: "whitespace-nowrap",
    cell: ({ id, property, createdAt }) => (
      <>
        <span className="font-medium">
          {id} · {humanize(property)}
        </span>
        <div className="text-muted text-xs">
          <Time value={createdAt} format="day" />
        </div>
      </>
    ),
  },
  { header: "Drawn from", className: "min-w-32", cell: population },
  {
    header: "Draws",
    className: "min-w-56",
    cell: ({ rounds }) => (
      <ol className="max-sm:inline-block max-sm:align-top">
        {rounds.length > SHOWN_ROUNDS && (
          <li className="text-muted">{plural(rounds.length - SHOWN_ROUNDS, "earlier draw")}</li>
        )}
        {rounds.slice(-SHOWN_ROUNDS).map((round, index) => (
          <li key={index}>{describeRound(round)}</li>
        ))}
      </ol>
    ),
  },
  {
    header: "Labelled",
    className: "w-56 min-w-40",
    cell: ({ id, labelled, drawn, emptyStrata }) => (
      <div className="space-y-1.5 max-sm:contents">
        <div className="tabular-nums max-sm:inline">
          {formatCount(labelled)} <span className="text-muted">of {formatCount(drawn)}</span>
        </div>
        <Progress
          label={`Sample ${id}, labelled`}
          value={labelled}
          max={drawn}
          tone={labelled === drawn ? "good" : "accent"}
        />
        {emptyStrata > 0 && labelled > 0 && (
          <p className="text-warn text-xs">
            It counts once each <Term id="stratum">kind of case</Term> has a label: {formatCount(emptyStrata)} to go.
          </p>
        )}
      </div>
    ),
  },
];

export function SamplesTable({ samples, onExtend }: { samples: Sample[]; onExtend?: (sample: Sample) => void }) {
  const extend: Column<Sample> = {
    header: "Extend",
    hideHeader: true,
    align: "right",
    cell: (sample) => (
      <div className="flex gap-2 sm:justify-end">
        <TakeBackButton sample={sample} />
        {sample.drawn < sample.cases && (
          <Button size="sm" aria-label={`Extend sample ${sample.id}`} onClick={() => onExtend?.(sample)}>
            Extend
          </Button>
        )}
      </div>
    ),
  };
  const empty = (
    <EmptyState icon={Shuffle} title="No sample yet">
      Labels count toward a judge’s rates only if their cases were chosen at random. Draw a sample, and it appears in
      the reviewers’ queue.
    </EmptyState>
  );
  return (
    <LongTable
      label="Samples"
      rows={samples}
      rowKey={({ id }) => id}
      columns={onExtend ? [...COLUMNS, extend] : COLUMNS}
      empty={empty}
    />
  );
}
