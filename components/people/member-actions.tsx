"use client";

import { KeyRound, Pencil, UserMinus } from "lucide-react";
import { useState } from "react";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Form, type FormValues } from "@/components/ui/form";
import { Menu, MenuItem } from "@/components/ui/menu";
import { formatTime } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { Member } from "@/lib/schemas/people";
import { readAccess, RoleFields, TaskLimitFields } from "./access-fields";
import { ShownOnce } from "./shown-once";

function AccessForm({ member, onDone }: { member: Member; onDone: () => void }) {
  const [was] = useState({ roles: member.roles, tasks: member.tasks });
  const save = useApiMutation(
    (form: FormValues) => api("PATCH /people/{id}", { id: member.id, ...readAccess(form), was }),
    {
      success: "Access changed",
      onSuccess: onDone,
    },
  );
  return (
    <Form mutation={save} onSubmit={save.mutate} submit="Save" secondary={<DialogCancel />}>
      <RoleFields roles={member.roles} />
      <TaskLimitFields tasks={member.tasks} />
    </Form>
  );
}

function ResetForm({ member }: { member: Member }) {
  const issue = useApiMutation(() => api("POST /people/{id}/password-reset", { id: member.id }));
  if (issue.isSuccess) {
    return (
      <ShownOnce label="Reset link" secret={issue.data.url}>
        It works once, until {formatTime(issue.data.expiresAt)}.
      </ShownOnce>
    );
  }
  return (
    <Form mutation={issue} onSubmit={() => issue.mutate()} submit="Create reset link" secondary={<DialogCancel />} />
  );
}

export function MemberActions({ member }: { member: Member }) {
  const [open, setOpen] = useState<"access" | "reset" | "remove" | null>(null);
  const dialog = (name: typeof open) => ({ open: open === name, onOpenChange: () => setOpen(null) });
  return (
    <>
      <Menu label={`Actions for ${member.email}`}>
        <MenuItem icon={Pencil} onSelect={() => setOpen("access")}>
          Change access
        </MenuItem>
        <MenuItem icon={KeyRound} disabled={member.simulated} onSelect={() => setOpen("reset")}>
          Reset password
        </MenuItem>
        <MenuItem icon={UserMinus} danger onSelect={() => setOpen("remove")}>
          Remove
        </MenuItem>
      </Menu>
      <Dialog
        {...dialog("access")}
        title={`Access of ${member.name}`}
        description="A change holds from their next request."
      >
        <AccessForm member={member} onDone={() => setOpen(null)} />
      </Dialog>
      <Dialog
        {...dialog("reset")}
        title={`Reset the password of ${member.name}`}
        description="Whoever opens the link chooses the new password, so give it to them alone. The ledger records that you made it."
      >
        <ResetForm member={member} />
      </Dialog>
      <ConfirmDialog
        {...dialog("remove")}
        title={`Remove ${member.name}?`}
        description="They are signed out at once, and their invitations and import keys stop working. Their labels and votes stay, and so do the other keys that they made."
        confirm="Remove"
        danger
        onConfirm={() => api("DELETE /people/{id}", { id: member.id })}
        success={`Removed ${member.name}`}
      />
    </>
  );
}
