import { InvitationsTable } from "@/components/people/invitations-table";
import { PeopleTable } from "@/components/people/people-table";

export default function PeoplePage() {
  return (
    <>
      <PeopleTable />
      <InvitationsTable />
    </>
  );
}
