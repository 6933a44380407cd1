import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import Link from "next/link";
import { RateBar } from "@/components/charts/rate-bar";
import { Badge, SimulatedBadge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { PositionBadges } from "@/components/ui/position-badge";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table } from "@/components/ui/table";
import { plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import type { HomeTask } from "@/lib/schemas/home";
import { needsOf } from "./attention";

const ICONS = { bad: CircleAlert, warn: TriangleAlert, neutral: Info };

export function TaskCard({ task }: { task: HomeTask }) {
  const { task: name, bars, graders } = task;
  const needs = needsOf(task);
  const title = (
    <span className="flex flex-wrap items-center gap-2">
      <Link href={taskPath(name)} className="min-w-0 wrap-anywhere underline-offset-4 hover:underline">
        {name}
      </Link>
      <PositionBadges positions={task.positions} />
      {task.simulated && <SimulatedBadge />}
    </span>
  );
  return (
    <Card
      flush
      aria-label={name}
      title={title}
      description={task.description}
      actions={<span className="text-muted">{plural(task.caseCount, "case")}</span>}
    >
      <Table
        label={`Graders of ${name}`}
        rows={graders}
        rowKey={({ key }) => key}
        empty={<p className="text-muted px-4 py-3 sm:px-5">No judge yet.</p>}
        columns={[
          {
            header: "Grader",
            className: "w-1/5 whitespace-nowrap",
            cell: ({ key, version, property }) => (
              <>
                <Link className="link font-medium" href={taskPath(name, "judges", key)}>
                  {version}
                </Link>{" "}
                <span className="text-muted ml-1 text-xs">{property}</span>
              </>
            ),
          },
          { header: "Status", className: "w-1/6", cell: ({ status }) => <StatusBadge status={status} /> },
          { header: "Catches failures", cell: ({ tpr }) => <RateBar rate={tpr} bar={bars.minTpr} /> },
          { header: "Passes good work", cell: ({ tnr }) => <RateBar rate={tnr} bar={bars.minTnr} /> },
        ]}
      />
      {needs.length > 0 && (
        <ul aria-label="Needs attention" className="flex flex-wrap gap-2 border-t px-4 py-3 sm:px-5">
          {needs.map(({ tone, text, href }) => (
            <li key={text + href} className="max-w-full">
              <Link href={href} className="block rounded-md hover:opacity-80">
                <Badge tone={tone} icon={ICONS[tone]}>
                  {text}
                </Badge>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
