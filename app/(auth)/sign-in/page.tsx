"use client";

import { EntryForm } from "@/components/people/entry-form";
import { SsoButton } from "@/components/people/sso-button";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { useSignInOptions } from "@/lib/queries/people";
import { describeSignInError, enter } from "@/lib/queries/session";
import { useUrlFilters } from "@/lib/queries/url";

export default function SignInPage() {
  const [{ next, error }] = useUrlFilters(["next", "error"]);
  const options = useSignInOptions().data;

  if (options?.setUp === false) {
    return (
      <PageHeader
        title="Almost ready"
        description="This console has no one in it yet. Open the set-up link that Touchstone printed in its terminal to make the first account."
      />
    );
  }
  return (
    <>
      <PageHeader title="Sign in" />
      {error && (
        <Notice tone="bad" role="alert">
          {describeSignInError(error)}
        </Notice>
      )}
      <EntryForm
        submit="Sign in"
        onSubmit={(form) => enter({ email: form.text("email"), password: form.raw("password") }, next)}
      >
        <Field label="Email">
          <Input name="email" type="email" autoComplete="username" autoFocus required />
        </Field>
        <Field label="Password" hint="Forgotten it? An admin can give you a reset link.">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
      </EntryForm>
      <SsoButton next={next} />
    </>
  );
}
