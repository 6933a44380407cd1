"use client";

import { Flag } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";

const SENT = { reviewer: "Sent to another reviewer", owner: "No other reviewer can read it, so it waits for a ruling" };

export function ChallengeDialog({ task, caseId, property }: { task: string; caseId: string; property: string }) {
  const [open, setOpen] = useState(false);
  const challenge = useApiMutation(
    (reason: string) => api("POST /tasks/{task}/cases/{id}/challenge", { task, id: caseId, property, reason }),
    { success: ({ sentTo }) => SENT[sentTo], onSuccess: () => setOpen(false) },
  );
  return (
    <Dialog
      title="Challenge this gold?"
      description="The case leaves the rates, and someone who has not seen it reads it blind. If they agree with the gold, it stands. If they differ, or there is no one else, an owner rules."
      open={open}
      onOpenChange={setOpen}
      trigger={<Button icon={Flag}>Challenge…</Button>}
    >
      <Form
        mutation={challenge}
        submit="Challenge"
        secondary={<DialogCancel />}
        onSubmit={(values) => challenge.mutate(values.text("reason"))}
      >
        <Field
          label="Reason"
          hint="Kept in the ledger for good, so do not quote the case. The reviewer does not see it."
        >
          <Textarea name="reason" required />
        </Field>
      </Form>
    </Dialog>
  );
}
