"use client";

import { Play, ShieldCheck, ShieldOff } from "lucide-react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { QueryView } from "@/components/ui/query-view";
import { api } from "@/lib/queries/client";
import { useGovernance } from "@/lib/queries/governance";
import { useCan } from "@/lib/queries/me";
import type { GovernedEvaluator } from "@/lib/schemas/governance";
import { ProposeDialog } from "./propose-dialog";
import { useShortNames } from "./use-short-names";

type Judge = Pick<GovernedEvaluator, "key" | "property" | "authority" | "suspended">;

function WhoTakesOver({ task, judge: { key, property } }: { task: string; judge: Judge }) {
  const short = useShortNames(task);
  return (
    <QueryView query={useGovernance(task)}>
      {({ state, evaluators }) => {
        const before = state.predecessors.find(({ evaluator }) => evaluator === key)?.predecessor;
        const predecessor = evaluators.find((it) => it.key === before && it.authority === "advisory");
        const people = `people decide ${property} on every case until the next succession`;
        if (!predecessor) return <p>It has no predecessor, so {people}.</p>;
        return predecessor.status === "meets" ? (
          <p>
            Its predecessor, {short(predecessor.key)}, returns if it still meets the bar on ground-truth gold. If not,{" "}
            {people}.
          </p>
        ) : (
          <p>
            Its predecessor, {short(predecessor.key)}, no longer meets the bar, so {people}.
          </p>
        );
      }}
    </QueryView>
  );
}

/** The ways in which a grader's power can change from where it stands. */
export function JudgeActions({ task, judge, size }: { task: string; judge: Judge; size?: ButtonProps["size"] }) {
  const can = useCan();
  const { key, authority, suspended } = judge;
  const name = useShortNames(task)(key);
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
          trigger={button("Propose as blocking", ShieldCheck)}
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
          description="It becomes advisory at once, with no vote. Only a succession gives its authority back."
          trigger={button("Fall back", ShieldOff)}
          confirm="Fall back"
          success={`${name} is advisory`}
          onConfirm={(reason) => api("POST /tasks/{task}/fallbacks", { task, evaluator: key, reason })}
        >
          <WhoTakesOver task={task} judge={judge} />
        </ConfirmDialog>
      )}
    </>
  );
}
