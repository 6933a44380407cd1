"use client";

import { EntryForm, NameField, NewPasswordField } from "@/components/people/entry-form";
import { OneTimeLink } from "@/components/people/one-time-link";
import { Field, Input } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/queries/client";
import { useSetUpLink } from "@/lib/queries/people";
import { enter } from "@/lib/queries/session";
import { useUrlFilters } from "@/lib/queries/url";

export default function SetUpPage() {
  const [{ token = "" }] = useUrlFilters(["token"]);

  async function setUp(form: FormValues) {
    const credentials = { email: form.text("email"), password: form.raw("password") };
    await api("POST /set-up", { ...credentials, token, name: form.text("name") });
    await enter(credentials);
  }

  return (
    <OneTimeLink noun="link" query={useSetUpLink(token)}>
      {() => (
        <>
          <PageHeader
            title="Make the first account"
            description="It holds every role. You can invite others afterwards."
          />
          <EntryForm submit="Create account" onSubmit={setUp}>
            <NameField />
            <Field label="Email">
              <Input name="email" type="email" autoComplete="username" required />
            </Field>
            <NewPasswordField />
          </EntryForm>
        </>
      )}
    </OneTimeLink>
  );
}
