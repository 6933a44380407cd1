"use client";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { DescriptionList } from "@/components/ui/description-list";
import { Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { leave, startSession } from "@/lib/queries/session";
import type { Me } from "@/lib/schemas/people";
import { RoleBadges, TaskLimit } from "./access-summary";
import { NameField, NewPasswordField } from "./entry-form";

export function ProfileCard({ me }: { me: Me }) {
  const rename = useApiMutation((form: FormValues) => api("PATCH /me", { name: form.text("name") }), {
    success: "Name saved",
  });
  return (
    <Card title="Profile">
      <Form mutation={rename} onSubmit={rename.mutate} submit="Save name">
        <DescriptionList
          items={[
            { term: "Email", value: me.email },
            { term: "Roles", value: <RoleBadges roles={me.roles} /> },
            { term: "Tasks", value: <TaskLimit tasks={me.tasks} /> },
          ]}
        />
        <NameField defaultValue={me.name} />
      </Form>
    </Card>
  );
}

export function PasswordCard({ me }: { me: Me }) {
  const change = useApiMutation(
    async (form: FormValues) => {
      const password = form.raw("password");
      await api("POST /me/password", { current: form.raw("current"), password });
      // The change ended this session along with the others.
      await startSession({ email: me.email, password });
    },
    { success: "Password changed" },
  );
  if (!me.hasPassword)
    return <Card title="Password" description="You use single sign-on, and have no password here." />;
  return (
    <Card title="Password" description="Changing it signs you out everywhere else.">
      <Form
        key={change.isSuccess ? change.submittedAt : 0}
        mutation={change}
        onSubmit={change.mutate}
        submit="Change password"
      >
        <Field label="Current password">
          <Input name="current" type="password" autoComplete="current-password" required />
        </Field>
        <NewPasswordField label="New password" />
      </Form>
    </Card>
  );
}

export function SessionsCard() {
  return (
    <Card
      title="Sessions"
      description="Left a browser signed in somewhere? End every session, this one too."
      actions={
        <ConfirmDialog
          trigger={<Button>Sign out everywhere</Button>}
          title="Sign out everywhere?"
          confirm="Sign out"
          onConfirm={() => api("DELETE /me/sessions").then(leave)}
        />
      }
    />
  );
}
