"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Check, Undo2, X } from "lucide-react";
import { toast } from "sonner";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { Time } from "@/components/ui/time";
import { plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan, useMe } from "@/lib/queries/me";
import type { Motion, NewVote } from "@/lib/schemas/motion";

type Vote = Omit<NewVote, "evidenceSha256">;

function VoteForm({ motion: { id, evidenceSha256, approvals, quorum }, own }: { motion: Motion; own: boolean }) {
  const client = useQueryClient();

  const vote = useApiMutation((given: Vote) => api("POST /motions/{id}/votes", { id, ...given, evidenceSha256 }), {
    success: ({ status }) => (status === "open" ? "Your approval is recorded" : `Motion ${id} is ${status}`),
    onError({ status, message }) {
      if (status !== 409) return;
      // The motion has closed or gone stale since it was read. Reading it again takes away this form and its error.
      toast.error("Your vote was not recorded", { description: message, duration: 15_000 });
      void client.invalidateQueries();
    },
  });
  const button = (decision: Vote["decision"]) => ({
    type: "submit" as const,
    className: "flex-1",
    disabled: vote.isPending,
    pending: vote.isPending && vote.variables.decision === decision,
    name: "decision",
    value: decision,
  });
  return (
    <Form
      className="print:hidden"
      mutation={vote}
      onSubmit={(values) =>
        vote.mutate({ decision: values.text("decision") as Vote["decision"], reason: values.text("reason") })
      }
    >
      {own && (
        <Notice tone="warn">You proposed this. If you approve it, it is marked as self-approved for ever.</Notice>
      )}
      <Field label="Your reason" hint="The ledger keeps it, with the evidence that you saw.">
        <Textarea name="reason" required />
      </Field>
      <div className="flex gap-2">
        <Button variant="primary" icon={Check} {...button("approve")}>
          Approve
        </Button>
        <Button variant="bad" icon={X} {...button("reject")}>
          Reject
        </Button>
      </div>
      <p className="text-muted text-xs">
        {approvals + 1 >= quorum && "Your approval makes the change at once. "}One rejection closes the motion.
      </p>
    </Form>
  );
}

function Voters({ motion: { votes, waitingFor } }: { motion: Motion }) {
  const rows = [...votes, ...waitingFor.map((voter) => ({ voter, decision: null, reason: null, at: null }))];
  return (
    <ul
      aria-label="Governors"
      className="max-h-96 space-y-3 overflow-y-auto empty:hidden print:max-h-none"
      tabIndex={0}
    >
      {rows.map(({ voter, decision, reason, at }) => (
        <li key={voter.id} className="wrap-anywhere">
          <div className="flex items-start justify-between gap-2">
            <span className="font-medium">{voter.name}</span>
            {decision === "approve" && (
              <Badge tone="good" icon={Check}>
                Approved
              </Badge>
            )}
            {decision === "reject" && (
              <Badge tone="bad" icon={X}>
                Rejected
              </Badge>
            )}
            {!decision && <span className="text-muted shrink-0 text-xs leading-5">Has not voted</span>}
          </div>
          <p className="text-muted text-xs">
            {voter.invitedBy ? `Invited by ${voter.invitedBy}` : "Joined with no invitation"}
            {at && " · "}
            {at && <Time value={at} />}
          </p>
          {reason && <p className="mt-1 border-l-2 pl-2 whitespace-pre-wrap">{reason}</p>}
        </li>
      ))}
    </ul>
  );
}

export function VotePanel({ motion }: { motion: Motion }) {
  const { id, status, quorum, approvals, awaitsYou, waitingFor, proposer } = motion;
  const can = useCan();
  const own = useMe().data?.id === proposer.id;
  const open = status === "open";
  return (
    <Card
      id="vote"
      title={awaitsYou ? "Your vote" : "Votes"}
      description={`${approvals} of ${plural(quorum, "approval")}`}
      className="break-inside-avoid"
    >
      <div className="space-y-4">
        {open && quorum > 1 && <Progress label="Approvals" value={approvals} max={quorum} />}
        {awaitsYou && <VoteForm motion={motion} own={own} />}
        {open &&
          own &&
          !awaitsYou &&
          can("motions.vote") &&
          !motion.votes.some(({ voter }) => voter.id === proposer.id) && (
            <p className="text-muted">You proposed this, so another governor decides it.</p>
          )}
        <Voters motion={motion} />
        {open && approvals + waitingFor.length < quorum && (
          <Notice tone="warn" title="Too few governors can vote on it">
            An admin can invite one under Settings. For a team of one, the operator can set{" "}
            <Code>TOUCHSTONE_SELF_APPROVAL=true</Code>.
          </Notice>
        )}
        {open && can("motions.propose") && (
          <ConfirmDialog
            reason
            title={`Withdraw motion ${id}?`}
            description="It closes and changes nothing. Its record stays."
            trigger={
              <Button icon={Undo2} className="w-full">
                Withdraw
              </Button>
            }
            confirm="Withdraw"
            success={`Motion ${id} is withdrawn`}
            onConfirm={(reason) => api("POST /motions/{id}/withdrawal", { id, reason })}
          />
        )}
      </div>
    </Card>
  );
}
