"use client";

import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { ProposeForm } from "@/components/governance/propose-dialog";
import { Checkbox } from "@/components/ui/choice";
import { Dialog, DialogCancel, type DialogProps } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { QueryView } from "@/components/ui/query-view";
import type { TouchstoneError } from "@/lib/client/error";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { governedActSchema, type MendingAct, type MendingPreview } from "@/lib/schemas/mending";

interface MendingProps {
  task: string;
  act: MendingAct;
  /** The button's words, which name the act. */
  confirm: string;
  success: string;
  /** True if what it does cannot be taken back. */
  danger?: boolean;
  send: (reason: string, discardWork: boolean) => Promise<unknown>;
  onDone?: () => void;
  /** True if `onDone` leaves a page that could no longer be read. */
  leaves?: boolean;
  /** What to do instead, shown with a refusal. */
  otherWays?: ReactNode;
}

export const Sentences = ({ items }: { items: string[] }) => (
  <ul className="marker:text-muted list-disc space-y-1 pl-4 wrap-anywhere">
    {items.map((text) => (
      <li key={text}>{text}</li>
    ))}
  </ul>
);

/** Shows what a mending would do, and then takes a reason for it or leads to its motion. */
function MendingForm({ task, act, confirm, success, danger, send, onDone, leaves, otherWays }: MendingProps) {
  const [discardWork, setDiscardWork] = useState(false);
  const mend = useApiMutation((reason: string) => send(reason, discardWork), {
    success,
    invalidate: !leaves,
    onSuccess: onDone,
    // What stands in the way may have come since the preview.
    onError: () => void preview.refetch(),
  });
  const preview = useQuery<MendingPreview, TouchstoneError>({
    queryKey: ["mending preview", task, act],
    queryFn: () =>
      act.kind === "undo"
        ? api("GET /imports/{id}/undo", { id: act.import })
        : api("POST /tasks/{task}/mendings/preview", { task, act }),
    gcTime: 0,
    enabled: !mend.isPending && !mend.isSuccess,
  });
  const governed = governedActSchema.safeParse(act.kind === "undo" ? { ...act, discardWork } : act).data;

  return (
    <QueryView query={preview}>
      {({ effects, lostWork, motionBecause, refusal }) =>
        refusal ? (
          <div className="space-y-4">
            <Notice tone="warn">{refusal.message}</Notice>
            <div className="flex flex-wrap justify-end gap-2">
              {otherWays}
              <DialogCancel>Back</DialogCancel>
            </div>
          </div>
        ) : (
          <div className="space-y-4">
            <Sentences items={effects} />
            {lostWork.length > 0 && (
              <Notice tone="warn" title="Other work on its cases would be lost">
                <Sentences items={lostWork} />
                <Checkbox
                  className="mt-2"
                  label="Discard this work too"
                  checked={discardWork}
                  onChange={(event) => setDiscardWork(event.target.checked)}
                />
              </Notice>
            )}
            {motionBecause && governed ? (
              <>
                <Notice tone="warn" title="The governors must vote on this">
                  {motionBecause}
                </Notice>
                <ProposeForm task={task} proposal={{ kind: "mend", act: governed }} />
              </>
            ) : (
              <Form
                mutation={{ error: mend.error, isPending: mend.isPending || mend.isSuccess }}
                submit={confirm}
                submitProps={{ variant: danger ? "danger" : "primary", disabled: lostWork.length > 0 && !discardWork }}
                secondary={<DialogCancel />}
                onSubmit={(values) => mend.mutate(values.text("reason"))}
              >
                <Field label="Reason" hint="Kept in the ledger, and shown with later motions.">
                  <Textarea name="reason" required />
                </Field>
              </Form>
            )}
          </div>
        )
      }
    </QueryView>
  );
}

type Frame = Pick<DialogProps, "title" | "description" | "trigger" | "children">;

/** `children` go above the preview: the choices that make up the act. */
export function MendingDialog({ title, description, trigger, children, onDone, ...mending }: MendingProps & Frame) {
  const [open, setOpen] = useState(false);
  function finish() {
    setOpen(false);
    onDone?.();
  }
  return (
    <Dialog size="lg" {...{ title, description, trigger, open }} onOpenChange={setOpen}>
      <div className="space-y-4">
        {children}
        <MendingForm {...mending} onDone={finish} />
      </div>
    </Dialog>
  );
}
