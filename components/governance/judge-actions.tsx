"use client";

import { Play, ShieldCheck, ShieldOff } from "lucide-react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { QueryView } from "@/components/ui/query-view";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { api } from "@/lib/queries/client";
import { useGovernance } from "@/lib/queries/governance";
import { useCan } from "@/lib/queries/me";
import { propertyName } from "@/lib/rules/plain-names";
import type { GovernedEvaluator } from "@/lib/schemas/governance";
import { ProposeDialog } from "./propose-dialog";

type Judge = Pick<GovernedEvaluator, "key" | "property" | "authority" | "suspended">;

function WhoTakesOver({ task, judge: { key, property } }: { task: string; judge: Judge }) {
  return (
    <QueryView query={useGovernance(task)}>
      {({ state, evaluators }) => {
        const before = state.predecessors.find(({ evaluator }) => evaluator === key)?.predecessor;
        const predecessor = evaluators.find((it) => it.key === before && it.authority === "advisory");
        const people = `people decide ${propertyName(property)} on every case until the next handoff`;
        if (!predecessor) return <p>No judge came before it, so {people}.</p>;
        return predecessor.status === "meets" ? (
          <p>
            The judge before it, {evaluatorName(predecessor.key)}, returns if it still meets the bar. If not, {people}.
          </p>
        ) : (
          <p>
            The judge before it, {evaluatorName(predecessor.key)}, no longer meets the bar, so {people}.
          </p>
        );
      }}
    </QueryView>
  );
}

/** The ways in which a judge's power can change from where it stands. */
export function JudgeActions({ task, judge, size }: { task: string; judge: Judge; size?: ButtonProps["size"] }) {
  const can = useCan();
  const { key, authority, suspended } = judge;
  const name = evaluatorName(key);
  const button = (label: string, icon: ButtonProps["icon"]) => (
    <Button size={size} icon={icon} aria-label={`${label}: ${name}`}>
      {label}
    </Button>
  );
  return (
    <>
      {can("motions.propose") && authority === "advisory" && (
        <ProposeDialog
          task={task}
          proposal={{ kind: "succession", candidate: key }}
          trigger={button("Propose a handoff", ShieldCheck)}
        />
      )}
      {can("motions.propose") && suspended && (
        <ProposeDialog
          task={task}
          proposal={{ kind: "lift", evaluator: key }}
          trigger={button("Lift suspension", Play)}
        />
      )}
      {can("power.surrender") && authority === "blocking" && (
        <ConfirmDialog
          danger
          reason
          title={`Fall back from ${name}?`}
          description="It stops nothing from now on, with no vote. Only a handoff gives its authority back."
          trigger={button("Fall back", ShieldOff)}
          confirm="Fall back"
          success={`${name} no longer stops actions`}
          onConfirm={(reason) => api("POST /tasks/{task}/fallbacks", { task, evaluator: key, reason })}
        >
          <WhoTakesOver task={task} judge={judge} />
        </ConfirmDialog>
      )}
    </>
  );
}
