"use client";

import { EntryForm, NameField, NewPasswordField } from "@/components/people/entry-form";
import { ButtonLink } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/queries/client";
import { useSignInOptions } from "@/lib/queries/people";
import { enter } from "@/lib/queries/session";
import { useUrlFilters } from "@/lib/queries/url";

export default function SetUpPage() {
  const [{ token = "" }] = useUrlFilters(["token"]);

  async function setUp(form: FormValues) {
    const credentials = { email: form.text("email"), password: form.raw("password") };
    await api("POST /set-up", { ...credentials, token, name: form.text("name") });
    await enter(credentials);
  }

  if (useSignInOptions().data?.setUp) {
    return (
      <>
        <PageHeader title="Already set up" description="This console has its first account, so the link is spent." />
        <ButtonLink href="/sign-in">Sign in</ButtonLink>
      </>
    );
  }
  return (
    <>
      <PageHeader title="Make the first account" description="It holds every role. You can invite others afterwards." />
      <EntryForm submit="Create account" onSubmit={setUp}>
        <NameField />
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" required />
        </Field>
        <NewPasswordField />
      </EntryForm>
    </>
  );
}
