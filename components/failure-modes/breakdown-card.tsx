import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Table, type Column } from "@/components/ui/table";
import { formatCount, formatInterval, formatPercent, formatRate, NO_DATA, plural } from "@/lib/common/format";
import { otherClassesName } from "@/lib/rules/largest-classes";
import type { Rate } from "@/lib/schemas/common";
import type { FailureModes } from "@/lib/schemas/failure-modes";
import { failuresHref, labelledHref, type View } from "./view";

type Row = FailureModes["byClass"][number];

/** The pass rate of each class or worker, and the share of its failures that has each followed tag. */
export function BreakdownCard({ view, by, rows }: { view: View; by: "class" | "worker"; rows: Row[] }) {
  const column = (header: string, cell: Column<Row>["cell"]): Column<Row> => ({ header, cell, align: "right" });
  const others = by === "class" && view.modes.otherClasses;
  const slice = ({ name }: Row) => ({ [by]: name });
  const columns: Column<Row>[] = [
    { header: by === "class" ? "Class" : "Worker", cell: ({ name }) => name, className: "font-medium" },
    column("Pass rate", (row) => <RateLink rate={row.passRate} href={labelledHref(view, row.labelled, slice(row))} />),
    column("Labelled", (row) => (
      <span className="whitespace-nowrap">
        <CountLink count={row.labelled - row.sealed} href={labelledHref(view, row.labelled - row.sealed, slice(row))} />
        {row.sealed > 0 && <span className="text-muted text-xs"> + {formatCount(row.sealed)} sealed</span>}
      </span>
    )),
    column("Failures", (row) => <CountLink count={row.failures} href={failuresHref(view, row.failures, slice(row))} />),
    ...view.modes.followed.map((tag, at) =>
      column(tag, (row) => (
        <RateLink rate={row.tags[at]!.share} href={failuresHref(view, row.tags[at]!.cases, { ...slice(row), tag })} />
      )),
    ),
  ];
  return (
    <Card
      flush
      title={`By ${by}`}
      description={view.modes.followed.length > 0 && `Under each tag is its share of that ${by}’s failures.`}
    >
      <Table label={`By ${by}`} columns={columns} rows={rows} rowKey={({ name }) => name} />
      {others && (
        <p className="text-muted border-t px-4 py-3 sm:px-5">
          In {otherClassesName(others.classes)}, the pass rate is {formatRate(others.passRate)}, on{" "}
          {plural(others.labelled, "labelled case")}.
        </p>
      )}
    </Card>
  );
}

const CountLink = ({ count, href }: { count: number; href: string }) => (
  <Link className="link" href={href}>
    {formatCount(count)}
  </Link>
);

const RateLink = ({ rate, href }: { rate: Rate; href: string }) =>
  rate.estimate === null ? (
    <span className="text-muted whitespace-nowrap">{NO_DATA}</span>
  ) : (
    <Link href={href} className="whitespace-nowrap underline-offset-4 hover:underline">
      <span className="font-semibold">{formatPercent(rate.estimate)}</span>{" "}
      <span className="text-muted text-xs">{formatInterval(rate)}</span>
    </Link>
  );
