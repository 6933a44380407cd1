"use client";

import { SimulatedBadge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { LoadMore } from "@/components/ui/load-more";
import { QueryView } from "@/components/ui/query-view";
import { Table, type Column } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { useCan } from "@/lib/queries/me";
import { usePeople } from "@/lib/queries/people";
import type { Member } from "@/lib/schemas/people";
import { RoleBadges, TaskLimit } from "./access-summary";
import { InviteDialog } from "./invite-dialog";
import { MemberActions } from "./member-actions";

const COLUMNS: Column<Member>[] = [
  {
    header: "Person",
    cell: ({ name, email, simulated }) => (
      <>
        <div className="font-medium">
          {name} {simulated && <SimulatedBadge />}
        </div>
        <div className="text-muted text-xs">{email}</div>
      </>
    ),
  },
  { header: "Roles", cell: ({ roles }) => <RoleBadges roles={roles} /> },
  { header: "Tasks", cell: ({ tasks }) => <TaskLimit tasks={tasks} /> },
  {
    header: "Joined",
    className: "max-sm:hidden",
    cell: ({ joinedAt, invitedBy }) => (
      <>
        <Time value={joinedAt} format="day" />
        {invitedBy && <div className="text-muted text-xs">invited by {invitedBy}</div>}
      </>
    ),
  },
  { header: "Actions", hideHeader: true, align: "right", cell: (member) => <MemberActions member={member} /> },
];

export function PeopleTable() {
  const people = usePeople();
  const can = useCan();
  return (
    <Card
      flush
      title="People"
      description="A person may hold several roles, and may be limited to some tasks."
      actions={can("people.manage") && <InviteDialog />}
    >
      <QueryView query={people}>
        {(rows) => <Table label="People" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />}
      </QueryView>
      <LoadMore list={people} />
    </Card>
  );
}
