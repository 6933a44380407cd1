"use client";

import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { StatusBadge } from "@/components/ui/status-badge";
import { LongTable } from "@/components/ui/long-table";
import type { Column } from "@/components/ui/table";
import { groupBy } from "@/lib/common/collections";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatList, formatMoney, formatPercent, humanize } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { isJudge } from "@/lib/rules/evaluators";
import { roleAtGate } from "@/lib/rules/governance/role-at-gate";
import { positionName } from "@/lib/rules/plain-names";
import type { Governance, GovernedEvaluator, Maturity } from "@/lib/schemas/governance";
import { Fold } from "../fold";
import { JudgeActions } from "../judge-actions";

const MATURITY: Record<Maturity, string> = {
  cold_start: "too little evidence",
  growing_evidence: "not yet trusted",
  mature_volume: "proven and trusted",
  regression: "trusted once, now failing",
};

const withNote = (main: ReactNode, note: ReactNode) => (
  <>
    <div>{main}</div>
    <div className="text-muted text-xs">{note}</div>
  </>
);

/** One line for each thing that is said of its placements, with the positions only where those differ. */
function byPosition(
  { placements }: GovernedEvaluator,
  say: (placed: GovernedEvaluator["placements"][number]) => string,
) {
  const groups = [...groupBy(placements, say)];
  return groups.map(([text, placed]) => (
    <div key={text}>
      {withNote(text, groups.length > 1 && `At ${formatList(placed.map(({ position }) => positionName(position)))}`)}
    </div>
  ));
}

const DETAILS: Column<GovernedEvaluator>[] = [
  { header: "Evaluator", term: "evaluator", className: "font-medium wrap-anywhere", cell: (it) => evaluatorName(it) },
  { header: "Authority", term: "blocking", cell: ({ authority }) => humanize(authority) },
  { header: "Placement", term: "placement", cell: (it) => byPosition(it, ({ placement }) => humanize(placement)) },
  { header: "Epistemic status", term: "epistemicStatus", cell: (it) => humanize(it.epistemic_status) },
  { header: "Maturity", cell: ({ maturity }) => withNote(humanize(maturity), MATURITY[maturity]) },
];

export function EvaluatorsCard({ task, governance: { state, evaluators } }: { task: string; governance: Governance }) {
  const { actionCostUsd } = state.policy;
  const name = (it: GovernedEvaluator) =>
    isJudge(it) ? (
      <Link className="link" href={taskPath(task, "judges", it.key)}>
        {evaluatorName(it)}
      </Link>
    ) : (
      evaluatorName(it)
    );
  const columns: Column<GovernedEvaluator>[] = [
    { header: "Evaluator", term: "evaluator", className: "font-medium wrap-anywhere", cell: name },
    { header: "What happens to a case", wide: true, cell: (it) => byPosition(it, (placed) => roleAtGate(it, placed)) },
    {
      header: "Status",
      term: "status",
      cell: ({ status }) =>
        status ? <StatusBadge status={status} /> : <span className="text-muted">No calibration needed</span>,
    },
    {
      header: "A verdict costs",
      align: "right",
      cell: ({ costUsd }) =>
        costUsd === null ? (
          <span className="text-muted">{formatMoney(null)}</span>
        ) : (
          withNote(
            formatMoney(costUsd),
            actionCostUsd ? `${formatPercent(costUsd / actionCostUsd, 1)} of the action` : null,
          )
        ),
    },
    {
      header: "Actions",
      hideHeader: true,
      wide: true,
      cell: (it) =>
        isJudge(it) &&
        state.status === "active" && (
          <div className="flex flex-wrap gap-1.5 sm:justify-end">
            <JudgeActions size="sm" task={task} judge={it} />
          </div>
        ),
    },
  ];
  const rows = evaluators.toSorted((a, b) => b.authority.localeCompare(a.authority));
  const guarded = actionCostUsd === null ? "" : ` An action costs ${formatMoney(actionCostUsd)}.`;
  return (
    <div className="space-y-2">
      <Card
        flush
        title="Who can stop an action"
        description={`A judge gains that authority only by a handoff.${guarded}`}
      >
        <LongTable label="Evaluators" columns={columns} rows={rows} rowKey={({ key }) => key} />
      </Card>
      <Fold title="Details" hint="How each evaluator is declared">
        <Card flush>
          <LongTable label="As declared" columns={DETAILS} rows={rows} rowKey={({ key }) => key} />
        </Card>
      </Fold>
    </div>
  );
}
