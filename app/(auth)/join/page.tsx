"use client";

import { EntryForm, NameField, NewPasswordField } from "@/components/people/entry-form";
import { OneTimeLink } from "@/components/people/one-time-link";
import { SsoButton } from "@/components/people/sso-button";
import { Field, Input } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form";
import { PageHeader } from "@/components/ui/page-header";
import { formatList } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useInvitation } from "@/lib/queries/people";
import { enter } from "@/lib/queries/session";
import { useUrlFilters } from "@/lib/queries/url";

export default function JoinPage() {
  const [{ token = "" }] = useUrlFilters(["token"]);

  async function join(form: FormValues) {
    const password = form.raw("password");
    await api("POST /invitations/accept", { token, password, name: form.text("name") });
    await enter({ email: form.text("email"), password });
  }

  return (
    <OneTimeLink noun="invitation" query={useInvitation(token)}>
      {({ email, roles, invitedBy }) => (
        <>
          <PageHeader title="Join Touchstone" description={`${invitedBy} invited you as ${formatList(roles)}.`} />
          <EntryForm submit="Join" onSubmit={join}>
            <Field label="Email">
              <Input name="email" autoComplete="username" value={email} readOnly />
            </Field>
            <NameField />
            <NewPasswordField />
          </EntryForm>
          <SsoButton />
        </>
      )}
    </OneTimeLink>
  );
}
