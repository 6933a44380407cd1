"use client";

import { PasswordCard, ProfileCard, SessionsCard } from "@/components/people/account-cards";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { useMe } from "@/lib/queries/me";

export default function AccountPage() {
  return (
    <div className="max-w-2xl space-y-6">
      <PageHeader title="Account" />
      <QueryView query={useMe()}>
        {(me) => (
          <>
            <ProfileCard me={me} />
            <PasswordCard me={me} />
            <SessionsCard />
          </>
        )}
      </QueryView>
    </div>
  );
}
