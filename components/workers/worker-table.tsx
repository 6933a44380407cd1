"use client";

import { floorFor, RateBar } from "@/components/charts/rate-bar";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Table, type Column } from "@/components/ui/table";
import { formatCount, formatDay, formatPercent, formatShortDay, plural } from "@/lib/common/format";
import type { WorkerRate } from "@/lib/schemas/workers";
import { linksOf, nameOf, type WorkersLook } from "./links";

function Source({ source, through }: WorkerRate) {
  if (source === "judge") return <Badge tone="warn">A judge, corrected</Badge>;
  return <span className="text-muted">{source ? `Labels through ${formatShortDay(through!)}` : "No labels yet"}</span>;
}

/** Each worker on its own cases. */
export function WorkerTable({ look }: { look: WorkersLook }) {
  const { workers, otherWorkers } = look;
  const floor = floorFor(workers.map(({ passRate }) => passRate?.estimate ?? null));
  const count = (header: string, field: "cases" | "labelled" | "fails"): Column<WorkerRate> => ({
    header,
    align: "right",
    cell(it) {
      const href = linksOf(look, it)[field];
      return href ? (
        <Link className="link" href={href}>
          {formatCount(it[field])}
        </Link>
      ) : (
        formatCount(it[field])
      );
    },
  });
  const columns: Column<WorkerRate>[] = [
    { header: "Worker", term: "worker", className: "font-medium wrap-anywhere", cell: nameOf },
    {
      header: "True pass rate",
      term: "passRate",
      className: "w-1/3",
      cell: (it) => <RateBar rate={it.passRate} floor={floor} href={linksOf(look, it).passRate} />,
    },
    { header: "Going by", className: "whitespace-nowrap", wide: true, cell: Source },
    count("Cases", "cases"),
    count("Labelled", "labelled"),
    count("Failed", "fails"),
    {
      header: "First case",
      align: "right",
      className: "whitespace-nowrap",
      cell: ({ firstDay }) => formatDay(firstDay),
    },
  ];
  return (
    <Card
      flush
      title="Each worker on its own cases"
      description="One that had easier inputs looks better here. Only a comparison on shared inputs allows for that."
    >
      <Table label="Workers" rows={workers} rowKey={({ worker }) => worker ?? ""} columns={columns} />
      <div className="text-muted space-y-1 border-t px-4 py-2.5 text-xs wrap-anywhere sm:px-5">
        <p>
          Each line runs from {formatPercent(floor)} to 100%, with a band for the 95% interval. Held-out labels are left
          out.{otherWorkers > 0 && ` Not listed: ${plural(otherWorkers, "worker")} whose last case is older.`}
        </p>
        {workers.map(
          (it) =>
            it.source === "judge" && (
              <p key={it.worker}>
                <span className="text-fg font-medium">{nameOf(it)}</span> has too few labels of its own.{" "}
                {it.explanation}
              </p>
            ),
        )}
      </div>
    </Card>
  );
}
