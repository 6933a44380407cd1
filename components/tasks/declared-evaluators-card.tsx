"use client";

import { RetireButton } from "@/components/mending/retire-dialog";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Table, type Column } from "@/components/ui/table";
import { humanize } from "@/lib/common/format";
import { useCan } from "@/lib/queries/me";
import type { TaskDetail } from "@/lib/schemas/task";
import { AddEvaluatorDialog } from "./add-evaluator-dialog";

const COLUMNS: Column<TaskDetail["evaluators"][number]>[] = [
  { header: "Property", cell: ({ property }) => property, className: "font-medium" },
  { header: "Technique", cell: ({ technique }) => technique },
  { header: "Version", cell: ({ version }) => version, className: "whitespace-nowrap" },
  { header: "Target", cell: ({ target }) => target },
  {
    header: "Basis",
    className: "whitespace-nowrap",
    cell: ({ evaluation_basis: { kind, ref } }) => (
      <>
        {kind} <span className="text-muted">{ref}</span>
      </>
    ),
  },
  { header: "Epistemic status", cell: (evaluator) => evaluator.epistemic_status },
  {
    header: "Authority",
    cell: ({ authority, suspended }) =>
      suspended ? (
        <Badge tone="bad">Suspended</Badge>
      ) : (
        <Badge tone={authority === "blocking" ? "accent" : "neutral"}>{humanize(authority)}</Badge>
      ),
  },
];

export function DeclaredEvaluatorsCard({ task }: { task: TaskDetail }) {
  const editable = useCan()("tasks.edit");
  const retire: (typeof COLUMNS)[number] = {
    header: "Retire",
    hideHeader: true,
    align: "right",
    cell: (evaluator) => <RetireButton task={task} evaluator={evaluator} />,
  };
  return (
    <Card
      flush
      title="Declared evaluators"
      description="Adding or retiring an advisory evaluator never takes a motion."
      actions={editable && <AddEvaluatorDialog task={task} />}
    >
      <Table
        label="Declared evaluators"
        columns={[...COLUMNS, retire]}
        rows={task.evaluators}
        rowKey={({ key }) => key}
      />
    </Card>
  );
}
