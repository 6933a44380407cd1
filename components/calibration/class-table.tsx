"use client";

import Link from "next/link";
import { useState } from "react";
import { RateBar } from "@/components/charts/rate-bar";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table, type Column } from "@/components/ui/table";
import { formatCount, formatPercent } from "@/lib/common/format";
import type { JudgeCalibration } from "@/lib/schemas/calibration";
import { casesHref, formatCalibrationAge, judgeHref, type View } from "./view";

type Row = { view: View; reading: JudgeCalibration["classes"][number] };

const FIRST_ROWS = 24;

const graderColumn: Column<Row> = {
  header: "Grader",
  cell: ({ view }) => view.judge.version,
  className: "whitespace-nowrap",
};

const count = (value: number, href: string) => (
  <Link className="link" href={href}>
    {formatCount(value)}
  </Link>
);

const COLUMNS: Column<Row>[] = [
  { header: "Status", cell: ({ reading }) => <StatusBadge status={reading.status} /> },
  {
    header: "Catches failures",
    className: "w-1/4",
    cell: ({ view, reading }) => (
      <RateBar rate={reading.tpr} bar={view.bars.minTpr} href={casesHref(view, { gold: "fail" })} />
    ),
  },
  {
    header: "Missed",
    align: "right",
    cell: ({ view, reading }) =>
      count(reading.counts.goldFail.pass, casesHref(view, { gold: "fail", verdict: "pass" })),
  },
  {
    header: "Passes good work",
    className: "w-1/4",
    cell: ({ view, reading }) => (
      <RateBar rate={reading.tnr} bar={view.bars.minTnr} href={casesHref(view, { gold: "pass" })} />
    ),
  },
  {
    header: "False alarms",
    align: "right",
    cell: ({ view, reading }) =>
      count(reading.counts.goldPass.fail, casesHref(view, { gold: "pass", verdict: "fail" })),
  },
  { header: "Labelled", align: "right", cell: ({ view, reading }) => count(reading.pairs, casesHref(view)) },
  { header: "Abstains", align: "right", cell: ({ reading }) => formatPercent(reading.abstentionRate.estimate) },
  {
    header: "Age",
    align: "right",
    className: "whitespace-nowrap",
    cell: ({ reading }) => formatCalibrationAge(reading.calibrationAgeDays),
  },
];

/** Each class of each grader. Classes in which some grader is below the bar come first. */
export function ClassTable({ views }: { views: View[] }) {
  const [all, setAll] = useState(false);
  const unsorted = views.flatMap((view) =>
    view.judge.classes.map((reading) => ({
      view: { ...view, filters: { ...view.filters, class: reading.class } },
      reading,
    })),
  );
  if (!unsorted.length) return null;
  const troubled = new Set(
    unsorted.filter(({ reading }) => reading.status === "below").map(({ reading }) => reading.class),
  );
  const rows = unsorted.toSorted(
    ({ reading: a }, { reading: b }) =>
      Number(troubled.has(b.class)) - Number(troubled.has(a.class)) || a.class.localeCompare(b.class),
  );
  const classColumn: Column<Row> = {
    header: "Class",
    cell: ({ view, reading }) => (
      <Link className="link font-medium" href={judgeHref(view)}>
        {reading.class}
      </Link>
    ),
  };
  return (
    <Card flush title="By class" description="A judge can look good overall and fail one kind of case.">
      <Table
        label="By class"
        rows={all ? rows : rows.slice(0, FIRST_ROWS)}
        rowKey={({ view, reading }) => JSON.stringify([view.judge.key, reading.class])}
        columns={[classColumn, ...(views.length > 1 ? [graderColumn] : []), ...COLUMNS]}
      />
      {!all && rows.length > FIRST_ROWS && (
        <div className="border-t p-3 text-center">
          <Button onClick={() => setAll(true)}>Show all {formatCount(rows.length)}</Button>
        </div>
      )}
    </Card>
  );
}
