"use client";

import { ArrowUp } from "lucide-react";
import { Button } from "@/components/ui/button";
import { QueryView } from "@/components/ui/query-view";
import { api } from "@/lib/queries/client";
import { usePreview } from "@/lib/queries/governance";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { gatingPeople, positionAfter, withNextStep } from "@/lib/rules/governance/next-step";
import { positionName } from "@/lib/rules/plain-names";
import type { Declaration } from "@/lib/schemas/declaration";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import { CheckList } from "../check-list";
import { ProposeWaiting } from "../pending-declaration";
import { ProposeDialog } from "../propose-dialog";
import type { Place } from "./position-steps";

type NextStepProps = { task: string; place: Place; declaration: Declaration };

/** The promotion that could be proposed from here, if the declaration has one ready. */
export const promotionFrom = (declaration: Declaration, { scope, position }: Place) =>
  position === "autonomous" || withNextStep(declaration, position)
    ? null
    : ({ kind: "autonomy", to: declaration.promotion.to, scope } as const);

function Promotion({ task, declaration, proposal }: NextStepProps & { proposal: Proposal }) {
  const { to, execution } = declaration.promotion;
  const can = useCan();
  return (
    <QueryView query={usePreview(task, proposal)}>
      {({ eligible, checks }) => (
        <div className="space-y-3">
          <div className="flex flex-wrap items-center justify-between gap-2">
            <div>
              <h3 className="font-semibold">
                {eligible ? `Ready for ${positionName(to)}` : `What ${positionName(to)} needs`}
              </h3>
              <p className="text-muted">
                {checks.filter(({ ok }) => ok).length} of {checks.length} checks are met.{" "}
                {execution === "automatic" && !checks.some(({ name }) => name === "needs_votes")
                  ? "Once all are, it lands by itself."
                  : "It takes all of them, then a vote."}
              </p>
            </div>
            {eligible && can("motions.propose") && (
              <ProposeDialog
                {...{ task, proposal }}
                trigger={
                  <Button variant="primary" icon={ArrowUp}>
                    Propose the promotion
                  </Button>
                }
              />
            )}
          </div>
          <CheckList checks={checks} />
        </div>
      )}
    </QueryView>
  );
}

/** Writes the declaration that the next step needs and, where that waits for a motion, goes on to propose it. */
function DeclareStep({ task, place: { scope, position }, declaration }: NextStepProps) {
  const to = positionAfter(declaration, position);
  const declare = useApiMutation(() => api("POST /tasks/{task}/next-step", { task, scope }), { toastError: true });
  const isHeld = to !== "hitl" && gatingPeople(declaration, to ?? position).length > 0;
  return (
    <div className="flex flex-wrap items-center justify-between gap-2">
      <div className="min-w-0 flex-1 basis-64">
        <h3 className="font-semibold">{to ? `What ${positionName(to)} needs` : "A person still approves each case"}</h3>
        <p className="text-muted">
          {to &&
            declaration.promotion.from !== position &&
            `The task declares no step up from ${positionName(position)} yet. `}
          {isHeld && `As declared, the gate holds every case for a person at ${positionName(to ?? position)}. `}
          The next version of the declaration can change that{to && ". The promotion is then a decision of its own"}.
        </p>
      </div>
      {useCan()("tasks.edit") && (
        <Button icon={ArrowUp} pending={declare.isPending} onClick={() => declare.mutate()}>
          {to ? `Declare the step to ${positionName(to)}` : "Let people watch instead"}
        </Button>
      )}
      <ProposeWaiting declared={declare.data} onClose={declare.reset} />
    </div>
  );
}

/** What it would take to move up from here. */
export function NextStep(props: NextStepProps) {
  const { place, declaration } = props;
  const proposal = promotionFrom(declaration, place);
  if (proposal) return <Promotion {...props} proposal={proposal} />;
  if (withNextStep(declaration, place.position)) return <DeclareStep {...props} />;
  return <p className="text-muted">There is no higher step.</p>;
}
