"use client";

import { UserPlus } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { formatDay } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { readAccess, RoleFields, TaskLimitFields } from "./access-fields";
import { ShownOnce } from "./shown-once";

function InviteForm() {
  const invite = useApiMutation((form: FormValues) =>
    api("POST /invitations", { email: form.text("email"), ...readAccess(form) }),
  );
  if (invite.isSuccess) {
    return (
      <ShownOnce label="Invitation link" secret={invite.data.url}>
        Touchstone sends no email, so pass this link to {invite.variables.text("email")} yourself. It works once, until{" "}
        {formatDay(invite.data.expiresAt)}.
      </ShownOnce>
    );
  }
  return (
    <Form mutation={invite} onSubmit={invite.mutate} submit="Create invitation" secondary={<DialogCancel />}>
      <Field label="Email">
        <Input name="email" type="email" autoComplete="off" required />
      </Field>
      <RoleFields roles={["reviewer"]} />
      <TaskLimitFields />
    </Form>
  );
}

export function InviteDialog() {
  return (
    <Dialog
      title="Invite a person"
      trigger={
        <Button variant="primary" icon={UserPlus}>
          Invite
        </Button>
      }
    >
      <InviteForm />
    </Dialog>
  );
}
