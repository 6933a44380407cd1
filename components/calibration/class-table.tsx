"use client";

import { RATE_COLUMN, RateBar } from "@/components/charts/rate-bar";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { StatusBadge } from "@/components/ui/status-badge";
import { LongTable } from "@/components/ui/long-table";
import type { Column } from "@/components/ui/table";
import { formatCount, formatPercent, formatRate, plural } from "@/lib/common/format";
import { RATE_CASES, type PairsFilter } from "@/lib/queries/case-links";
import { otherClassesName } from "@/lib/rules/largest-classes";
import type { JudgeCalibration } from "@/lib/schemas/calibration";
import { weakClasses } from "./concerns";
import { formatCalibrationAge, judgeHref, pairsOf, type View } from "./view";

type Row = { view: View; figures: JudgeCalibration["classes"][number] };

const FIRST_ROWS = 24;
/** With more judges than this, a row for each class of each would bury the few that matter. */
const MOST_JUDGES = 3;

const judgeColumn: Column<Row> = {
  header: "Judge",
  cell: ({ view: { judge } }) => (
    <div title={judge.version} className="truncate sm:max-w-36">
      {judge.version}
    </div>
  ),
};

const linkTo = (filter: PairsFilter) =>
  function PairsLink({ view, figures }: Row) {
    const { count, href } = pairsOf(view, filter, figures.counts);
    return (
      <Link className="link" href={href}>
        {formatCount(count)}
      </Link>
    );
  };

const COLUMNS: Column<Row>[] = [
  { header: "Status", cell: ({ figures }) => <StatusBadge status={figures.status} /> },
  {
    header: "Catches failures",
    className: RATE_COLUMN,
    cell: ({ view, figures }) => (
      <RateBar rate={figures.tpr} bar={view.bars.minTpr} href={pairsOf(view, RATE_CASES.tpr, figures.counts).href} />
    ),
  },
  {
    header: "Missed",
    align: "right",
    cell: linkTo({ gold: "fail", verdict: "pass" }),
  },
  {
    header: "Passes good work",
    className: RATE_COLUMN,
    cell: ({ view, figures }) => (
      <RateBar rate={figures.tnr} bar={view.bars.minTnr} href={pairsOf(view, RATE_CASES.tnr, figures.counts).href} />
    ),
  },
  {
    header: "False alarms",
    align: "right",
    cell: linkTo({ gold: "pass", verdict: "fail" }),
  },
  { header: "Labelled", align: "right", cell: linkTo({}) },
  {
    header: "Abstains",
    align: "right",
    cell: ({ view, figures }) => formatPercent(figures.abstentionRate.estimate, 0, view.bars.maxAbstentionRate),
  },
  {
    header: "Age",
    align: "right",
    className: "whitespace-nowrap",
    cell: ({ figures }) => formatCalibrationAge(figures.calibrationAgeDays),
  },
];

/** Each class of each judge. Classes in which some judge is below the bar come first. */
export function ClassTable({ views }: { views: View[] }) {
  const weakOnly = views.length > MOST_JUDGES;
  const unsorted = views.flatMap((view) =>
    (weakOnly ? weakClasses(view) : view.judge.classes).map((figures) => ({
      view: { ...view, filters: { ...view.filters, class: figures.class } },
      figures,
    })),
  );
  if (!unsorted.length) return null;
  const troubled = new Set(
    unsorted.filter(({ figures }) => figures.status === "below").map(({ figures }) => figures.class),
  );
  const rows = unsorted.toSorted(
    ({ figures: a }, { figures: b }) =>
      Number(troubled.has(b.class)) - Number(troubled.has(a.class)) || a.class.localeCompare(b.class),
  );
  const classColumn: Column<Row> = {
    header: "Class",
    className: "min-w-28",
    cell: ({ view, figures }) => (
      <Link className="link font-medium" href={judgeHref(view)}>
        {figures.class}
      </Link>
    ),
  };
  return (
    <Card
      flush
      title="By class"
      description={`A judge can look good overall and fail one kind of case.${weakOnly ? " These do. Choose a class above to rank every judge in it." : ""}`}
    >
      <LongTable
        label="By class"
        rows={rows}
        first={FIRST_ROWS}
        rowKey={({ view, figures }) => JSON.stringify([view.judge.key, figures.class])}
        columns={[classColumn, ...(views.length > 1 ? [judgeColumn] : []), ...COLUMNS]}
      />
      {views.map(
        ({ judge: { key, version, otherClasses: rest } }) =>
          rest &&
          !weakOnly && (
            <p key={key} className="text-muted border-t px-4 py-2.5 sm:px-5">
              In {otherClassesName(rest.classes)}, with {plural(rest.pairs, "labelled case")} in all, {version} catches{" "}
              {formatRate(rest.tpr)} of failures and passes {formatRate(rest.tnr)} of good work. None of them alone is
              shown to be below the bar.
            </p>
          ),
      )}
    </Card>
  );
}
