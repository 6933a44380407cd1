"use client";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { LoadMore } from "@/components/ui/load-more";
import { Table, type Column } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { api } from "@/lib/queries/client";
import { useInvitations } from "@/lib/queries/people";
import type { Invitation } from "@/lib/schemas/people";
import { RoleBadges, TaskLimit } from "./access-summary";

const COLUMNS: Column<Invitation>[] = [
  { header: "Email", cell: ({ email }) => email },
  { header: "Roles", cell: ({ roles }) => <RoleBadges roles={roles} /> },
  { header: "Tasks", cell: ({ tasks }) => <TaskLimit tasks={tasks} /> },
  { header: "Expiry", cell: ({ expiresAt }) => <Time value={expiresAt} /> },
  {
    header: "Actions",
    hideHeader: true,
    align: "right",
    cell: ({ id, email }) => (
      <ConfirmDialog
        trigger={<Button size="sm">Revoke</Button>}
        title={`Revoke the invitation of ${email}?`}
        description="Its link stops working at once."
        confirm="Revoke"
        danger
        onConfirm={() => api("DELETE /invitations/{id}", { id })}
        success="Invitation revoked"
      />
    ),
  },
];

/** Shown only while some invitation waits. */
export function InvitationsTable() {
  const invitations = useInvitations();
  if (!invitations.data?.length) return null;
  return (
    <Card flush title="Invitations" description="Not accepted yet. To replace a lost link, invite the address again.">
      <Table label="Invitations" columns={COLUMNS} rows={invitations.data} rowKey={({ id }) => id} />
      <LoadMore list={invitations} />
    </Card>
  );
}
