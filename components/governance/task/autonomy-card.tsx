"use client";

import { ArrowDown } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Select } from "@/components/ui/field";
import { api } from "@/lib/queries/client";
import { useCan } from "@/lib/queries/me";
import { useUrlFilters } from "@/lib/queries/url";
import { inScope, workerName } from "@/lib/rules/governance/wording";
import { AT_POSITION, positionName, positionTitle } from "@/lib/rules/plain-names";
import { rankOf } from "@/lib/rules/task-state";
import { positionSchema } from "@/lib/schemas/declaration";
import type { TaskDetail } from "@/lib/schemas/task";
import type { TaskState } from "@/lib/schemas/task-state";
import { NextStep } from "./next-step";
import { PositionSteps, type Place } from "./position-steps";
import { SwapDialog } from "./swap-dialog";

function DemoteDialog({ task, place: { scope, position: from } }: { task: string; place: Place }) {
  const to = positionSchema.options[rankOf(from) - 1];
  if (!to) return null;
  return (
    <ConfirmDialog
      danger
      reason
      title={`Demote to ${positionName(to)}${inScope(scope)}?`}
      description={`${AT_POSITION[to]} This takes effect at once, with no vote. The way back up is a promotion on new evidence.`}
      trigger={<Button icon={ArrowDown}>Demote</Button>}
      confirm="Demote"
      success={`Demoted to ${positionName(to)}`}
      onConfirm={(reason) => api("POST /tasks/{task}/demotions", { task, scope, from, reason })}
    />
  );
}

/** The scope that the address names, or the first. */
export function usePlace(positions: Place[]) {
  const [filters, setFilters] = useUrlFilters(["scope"]);
  const place = positions.find(({ scope }) => scope === filters.scope) ?? positions[0]!;
  return [place, (scope: string) => setFilters({ scope })] as const;
}

/** One scope's position and worker, and the ways up and down from there. */
export function AutonomyCard({ task: { task, workers }, state }: { task: TaskDetail; state: TaskState }) {
  const can = useCan();
  const [place, showScope] = usePlace(state.positions);
  const { scope } = place;
  const approved = state.workers.find((it) => it.scope === scope)?.worker;
  const active = state.status === "active";
  return (
    <Card
      title={`Autonomy${inScope(scope)}`}
      description={
        approved === undefined
          ? "No worker has been approved yet. A promotion approves the one that earned it."
          : `Only ${workerName(approved)} is approved. The gate holds any other's cases.`
      }
      actions={
        <>
          {state.positions.length > 1 && (
            <Select
              aria-label="Scope"
              className="w-56"
              value={scope ?? ""}
              onChange={({ target }) => showScope(target.value)}
              options={state.positions.map((it) => ({
                value: it.scope ?? "",
                label: `${it.scope}: ${positionTitle(it.position)}`,
              }))}
            />
          )}
          {active && can("motions.propose") && <SwapDialog {...{ task, scope, workers, approved }} />}
          {active && can("power.surrender") && <DemoteDialog task={task} place={place} />}
        </>
      }
    >
      <PositionSteps place={place} />
      {active && (
        <div className="mt-4 border-t pt-4">
          <NextStep task={task} place={place} declaration={state.declaration} />
        </div>
      )}
    </Card>
  );
}
