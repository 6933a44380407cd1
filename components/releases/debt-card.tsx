import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { LongTable } from "@/components/ui/long-table";
import { formatAge, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import type { Debt } from "@/lib/schemas/suite";
import { DecisionBadge } from "./decision-badge";
import { reportHref } from "./links";

export function DebtCard({ task, debt }: { task: string; debt: Debt[] }) {
  const [oldest] = debt;
  if (!oldest) {
    return (
      <Card title="Regression debt" description="None is open. Any failed case can become a scenario, from its page." />
    );
  }
  const description = `${plural(debt.length, "regression scenario")} that the newest worker has not passed. The oldest was added ${formatAge(oldest.ageDays)} ago.`;
  return (
    <Card flush title="Regression debt" description={description}>
      <LongTable
        label="Regression debt"
        rows={debt}
        rowKey={(_, at) => at}
        columns={[
          {
            header: "Scenario",
            className: "min-w-36 wrap-anywhere",
            cell: ({ suite, scenario }) => (
              <>
                <Link className="link font-medium" href={reportHref(task, suite)}>
                  {scenario}
                </Link>
                <div className="text-muted text-xs">in {suite}</div>
              </>
            ),
          },
          { header: "Result", cell: ({ status }) => <DecisionBadge decision={status} /> },
          { header: "Age", className: "whitespace-nowrap", cell: ({ ageDays }) => formatAge(ageDays) },
          { header: "Owner", className: "min-w-36", cell: ({ owner }) => owner },
          {
            header: "From the case",
            className: "min-w-32 wrap-anywhere",
            cell: ({ case: id }) =>
              id && (
                <Link className="link" href={taskPath(task, "cases", id)}>
                  {id}
                </Link>
              ),
          },
        ]}
      />
    </Card>
  );
}
