"use client";

import { EntryForm, NewPasswordField } from "@/components/people/entry-form";
import { OneTimeLink } from "@/components/people/one-time-link";
import type { FormValues } from "@/components/ui/form";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/queries/client";
import { useResetLink } from "@/lib/queries/people";
import { enter } from "@/lib/queries/session";
import { useUrlFilters } from "@/lib/queries/url";

export default function ResetPasswordPage() {
  const [{ token = "" }] = useUrlFilters(["token"]);

  async function reset(form: FormValues) {
    const password = form.raw("password");
    const { email } = await api("POST /password-reset", { token, password });
    await enter({ email, password });
  }

  return (
    <OneTimeLink noun="link" query={useResetLink(token)}>
      {() => (
        <>
          <PageHeader title="Choose a new password" description="This signs you out everywhere else." />
          <EntryForm submit="Set password" onSubmit={reset}>
            <NewPasswordField label="New password" />
          </EntryForm>
        </>
      )}
    </OneTimeLink>
  );
}
