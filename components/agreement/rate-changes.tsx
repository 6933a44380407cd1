import type { ReactNode } from "react";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table, type Column } from "@/components/ui/table";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatCount, formatRate } from "@/lib/common/format";
import type { TaskDetail } from "@/lib/schemas/task";
import type { RateChange } from "@/lib/schemas/void";

const change = (header: string, show: (standing: RateChange["before"]) => ReactNode): Column<RateChange> => ({
  header,
  className: "whitespace-nowrap tabular-nums",
  cell: ({ before, after }) => (
    <div className="space-y-1">
      <div className="text-muted">
        <span className="sm:hidden">now </span>
        {show(before)}
      </div>
      <div className="font-medium">
        <span className="sm:hidden">after </span>
        {show(after)}
      </div>
    </div>
  ),
});

/** Each judge's rates and status now, and after a change to the gold. */
export function RateChanges({ task, evaluators }: { task: TaskDetail; evaluators: RateChange[] }) {
  if (!evaluators.length) return null;
  const columns: Column<RateChange>[] = [
    { header: "Judge", cell: ({ key }) => evaluatorName(key) },
    {
      header: "When",
      hideHeader: true,
      className: "text-muted space-y-1 max-sm:hidden",
      cell: () => ["now", "after"].map((when) => <div key={when}>{when}</div>),
    },
    change("Labelled", ({ pairs }) => formatCount(pairs)),
    change("Catches failures", ({ tpr }) => formatRate(tpr, 0, task.policy.minTpr)),
    change("Passes good work", ({ tnr }) => formatRate(tnr, 0, task.policy.minTnr)),
    change("Status", ({ status }) => <StatusBadge status={status} />),
  ];
  return (
    <div className="rounded-lg border">
      <Table label="The rates now and after" columns={columns} rows={evaluators} rowKey={({ key }) => key} />
    </div>
  );
}
