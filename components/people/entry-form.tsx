"use client";

import { useSyncExternalStore, type ReactNode } from "react";
import { Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { useApiMutation } from "@/lib/queries/hooks";
import { MIN_PASSWORD_LENGTH } from "@/lib/schemas/people";

interface EntryFormProps {
  submit: string;
  /** Ends by leaving the page. */
  onSubmit: (values: FormValues) => Promise<void>;
  children: ReactNode;
}

const never = () => () => {};

/** A form on the way in. Its button waits for the page's script, and stays busy until the console has loaded. */
export function EntryForm({ submit, onSubmit, children }: EntryFormProps) {
  const ready = useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
  const entry = useApiMutation(onSubmit, { invalidate: false });
  return (
    <Form
      mutation={{ error: entry.error, isPending: entry.isPending || entry.isSuccess }}
      onSubmit={entry.mutate}
      submit={submit}
      submitProps={{ className: "w-full", disabled: !ready }}
    >
      {children}
    </Form>
  );
}

export function NewPasswordField({ label = "Password" }: { label?: string }) {
  return (
    <Field label={label} hint={`At least ${MIN_PASSWORD_LENGTH} characters. A few unrelated words make a good one.`}>
      <Input name="password" type="password" autoComplete="new-password" minLength={MIN_PASSWORD_LENGTH} required />
    </Field>
  );
}

export function NameField({ defaultValue }: { defaultValue?: string }) {
  return (
    <Field label="Your name" hint="Shown beside your labels and decisions.">
      <Input name="name" autoComplete="name" maxLength={100} defaultValue={defaultValue} required />
    </Field>
  );
}
