"use client";

import { TECHNIQUES } from "@/components/evaluators/wording";
import { RetireButton } from "@/components/mending/retire-dialog";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { LongTable } from "@/components/ui/long-table";
import type { Column } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { humanize } from "@/lib/common/format";
import { useCan } from "@/lib/queries/me";
import type { TaskDetail } from "@/lib/schemas/task";
import { AddEvaluatorDialog } from "./add-evaluator-dialog";
import { BASES, EPISTEMIC_STATUSES, TARGETS } from "./evaluator-fields";

const COLUMNS: Column<TaskDetail["evaluators"][number]>[] = [
  { header: "Evaluator", cell: (evaluator) => evaluatorName(evaluator), className: "font-medium wrap-anywhere" },
  { header: "Technique", cell: ({ technique }) => TECHNIQUES[technique] },
  { header: "Looks at", cell: ({ target }) => TARGETS[target] },
  {
    header: "Judges against",
    wide: true,
    cell: ({ evaluation_basis: { kind, ref } }) => (
      <>
        {BASES[kind]} <span className="text-muted wrap-anywhere">{ref}</span>
      </>
    ),
  },
  { header: "Its verdict", term: "epistemicStatus", cell: (it) => EPISTEMIC_STATUSES[it.epistemic_status] },
  {
    header: "Authority",
    term: "blocking",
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
      <LongTable
        first={40}
        label="Declared evaluators"
        columns={[...COLUMNS, retire]}
        rows={task.evaluators}
        rowKey={({ key }) => key}
      />
    </Card>
  );
}
