"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { AuthorityBadge } from "@/components/calibration/authority-badge";
import { TECHNIQUES } from "@/components/evaluators/wording";
import { Card } from "@/components/ui/card";
import { StatusBadge } from "@/components/ui/status-badge";
import { Table, type Column } from "@/components/ui/table";
import { formatMoney, formatPercent, humanize } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { isJudge } from "@/lib/rules/evaluators";
import type { Governance, GovernedEvaluator, Maturity } from "@/lib/schemas/governance";
import { JudgeActions } from "../judge-actions";

const PLACEMENTS = { blocking: "Before the effect", async: "Alongside the effect", offline: "After the effect" };
const MATURITY: Record<Maturity, string> = {
  cold_start: "too little evidence",
  growing_evidence: "not yet trusted",
  mature_volume: "proven and trusted",
  regression: "trusted once, now failing",
};

const withNote = (main: ReactNode, note: ReactNode) => (
  <>
    <div className="whitespace-nowrap">{main}</div>
    <div className="text-muted text-xs whitespace-nowrap">{note}</div>
  </>
);

export function EvaluatorsCard({ task, governance: { state, evaluators } }: { task: string; governance: Governance }) {
  const { actionCostUsd } = state.policy;
  const name = (it: GovernedEvaluator) =>
    isJudge(it) ? (
      <Link className="link font-medium" href={taskPath(task, "judges", it.key)}>
        {it.version}
      </Link>
    ) : (
      <span className="font-medium">{TECHNIQUES[it.technique]}</span>
    );
  const columns: Column<GovernedEvaluator>[] = [
    {
      header: "Evaluator",
      cell: (it) =>
        withNote(name(it), `${it.property}, ${isJudge(it) ? TECHNIQUES[it.technique] : `version ${it.version}`}`),
    },
    {
      header: "Authority",
      cell: (it) =>
        it.authority === "blocking" ? <AuthorityBadge judge={it} /> : <span className="text-muted">Advisory</span>,
    },
    {
      header: "Runs",
      cell: ({ placements }) =>
        placements.map(({ position, placement }) => (
          <div key={position}>{withNote(PLACEMENTS[placement], `placed ${placement} at ${position}`)}</div>
        )),
    },
    {
      header: "Calibration",
      cell: ({ status }) => (status ? <StatusBadge status={status} /> : <span className="text-muted">Needs none</span>),
    },
    { header: "Maturity", cell: ({ maturity }) => withNote(humanize(maturity), MATURITY[maturity]) },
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
      cell: (it) =>
        isJudge(it) &&
        state.status === "active" && (
          <div className="flex flex-col items-end gap-1.5">
            <JudgeActions size="sm" task={task} judge={it} />
          </div>
        ),
    },
  ];
  const guarded = actionCostUsd === null ? "" : ` The action that they guard costs ${formatMoney(actionCostUsd)}.`;
  return (
    <Card
      flush
      title="Who holds authority"
      description={`Only a blocking evaluator that runs before the effect can stop it.${guarded}`}
    >
      <Table
        label="Evaluators"
        columns={columns}
        rows={evaluators.toSorted((a, b) => b.authority.localeCompare(a.authority))}
        rowKey={({ key }) => key}
      />
    </Card>
  );
}
