"use client";

import { useState } from "react";
import { useApiMutation } from "@/lib/queries/hooks";
import { Dialog, DialogCancel, type DialogProps } from "./dialog";
import { Field, Textarea } from "./field";
import { Form } from "./form";

interface ConfirmDialogProps extends DialogProps {
  /** The button's words, which name the act. */
  confirm: string;
  danger?: boolean;
  /** Asks for a reason. A string is the hint under the box. */
  reason?: boolean | string;
  /** Makes the call. The dialog shows its error, or refreshes the screen and closes. */
  onConfirm: (reason: string) => Promise<unknown>;
  success?: string;
}

export function ConfirmDialog({
  confirm,
  danger,
  reason,
  onConfirm,
  success,
  children,
  ...dialog
}: ConfirmDialogProps) {
  const [ownOpen, setOwnOpen] = useState(false);
  const act = useApiMutation(onConfirm, { success, onSuccess: () => setOpen(false) });

  function setOpen(open: boolean) {
    setOwnOpen(open);
    dialog.onOpenChange?.(open);
    act.reset();
  }

  return (
    <Dialog {...dialog} open={dialog.open ?? ownOpen} onOpenChange={setOpen}>
      <Form
        mutation={act}
        onSubmit={(values) => act.mutate(values.text("reason"))}
        submit={confirm}
        submitProps={{ variant: danger ? "danger" : "primary" }}
        secondary={<DialogCancel />}
      >
        {children}
        {reason && (
          <Field label="Reason" hint={reason === true ? "Kept in the ledger." : reason}>
            <Textarea name="reason" required />
          </Field>
        )}
      </Form>
    </Dialog>
  );
}
