"use client";

import { useQueryClient } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useRouter } from "next/navigation";
import { ButtonLink } from "@/components/ui/button";
import { Dialog, DialogCancel, type DialogProps } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { QueryView } from "@/components/ui/query-view";
import { plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { usePreview } from "@/lib/queries/governance";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import { CheckList } from "./check-list";

const TITLES: Record<Proposal["kind"], string> = {
  succession: "Propose a handoff",
  lift: "Propose lifting the suspension",
  autonomy: "Propose a promotion",
  worker: "Propose a change of worker",
  declaration: "Propose this declaration",
  policy: "Propose this policy",
  rubric: "Propose this rubric",
  suite: "Propose this change to the suite",
  mend: "Propose this change",
  void: "Propose voiding these labels",
};

interface ProposeProps {
  task: string;
  proposal: Proposal;
  /** For an edit of the policy, a rubric or a suite: the version that it began from. */
  basedOn?: number;
}

function AlreadyOpen({ id, summary }: { id: number; summary: string }) {
  return (
    <div className="space-y-4">
      <Notice role="status" title={`Motion ${id} is already open on this change`}>
        {summary}. To propose it afresh, withdraw that motion first.
      </Notice>
      <div className="flex justify-end gap-2">
        <DialogCancel />
        <ButtonLink variant="primary" icon={ArrowRight} href={`/motions/${id}`}>
          Go to motion {id}
        </ButtonLink>
      </div>
    </div>
  );
}

/** A motion's checks as they stand now and, once all are met, the way to propose it. It leads to the motion's page. */
export function ProposeForm({ task, proposal, basedOn }: ProposeProps) {
  const router = useRouter();
  const client = useQueryClient();
  const allowed = useCan()("motions.propose");
  const preview = usePreview(task, proposal);
  const propose = useApiMutation(
    (reason: string) => api("POST /tasks/{task}/motions", { task, ...proposal, reason, basedOn }),
    {
      success: ({ id, status }) => `Motion ${id} ${status === "open" ? "is with the governors" : "is in force"}`,
      // Reading this screen again first would only run the checks once more, on the way out of it.
      invalidate: false,
      onSuccess({ id }) {
        void client.invalidateQueries({ refetchType: "none" });
        router.push(`/motions/${id}`);
      },
      onError: () => void preview.refetch(),
    },
  );

  return (
    <QueryView query={preview}>
      {({ summary, eligible, checks, openMotion }) =>
        openMotion !== null && !propose.isSuccess ? (
          <AlreadyOpen id={openMotion} summary={summary} />
        ) : (
          <Form
            mutation={{ error: eligible ? propose.error : null, isPending: propose.isPending || propose.isSuccess }}
            onSubmit={(values) => propose.mutate(values.text("reason"))}
            submit="Propose"
            submitProps={{ disabled: !eligible || !allowed }}
            secondary={<DialogCancel />}
          >
            <Notice role="status" tone={eligible ? "good" : "warn"} title={summary}>
              {!eligible
                ? `${plural(checks.filter(({ ok }) => !ok).length, "check is", "checks are")} not met, and no one can override a check.`
                : checks.length
                  ? "Every check is met. Proposing freezes this evidence."
                  : "This needs votes alone."}
            </Notice>
            {checks.length > 0 && <CheckList checks={checks} />}
            {!allowed && <p className="text-muted">Only an eval owner can propose a motion.</p>}
            {allowed && eligible && (
              <Field label="Reason" hint="The governors read it, and the ledger keeps it.">
                <Textarea name="reason" required />
              </Field>
            )}
          </Form>
        )
      }
    </QueryView>
  );
}

/** `children` go above the checks: the choices that make up the proposal, or what it would change. */
export function ProposeDialog({ task, proposal, basedOn, children, ...dialog }: ProposeProps & Partial<DialogProps>) {
  return (
    <Dialog size="lg" title={TITLES[proposal.kind]} {...dialog}>
      <div className="space-y-4">
        {children}
        <ProposeForm task={task} proposal={proposal} basedOn={basedOn} />
      </div>
    </Dialog>
  );
}
