"use client";

import { Plus } from "lucide-react";
import { useState } from "react";
import { readTaskLimit, TaskLimitFields } from "@/components/people/access-fields";
import { ShownOnce } from "@/components/people/shown-once";
import { Button } from "@/components/ui/button";
import { RadioCards } from "@/components/ui/choice";
import { Code } from "@/components/ui/code";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { WebhookFormat } from "@/lib/schemas/notification";

const FORMATS = [
  { value: "plain", label: "Plain", description: "JSON, for a program of your own." },
  { value: "slack", label: "Slack", description: "A message, for a Slack incoming webhook." },
] as const;

function NewWebhookForm() {
  const [format, setFormat] = useState<WebhookFormat>("plain");
  const add = useApiMutation((form: FormValues) =>
    api("POST /webhooks", {
      name: form.text("name"),
      url: form.text("url"),
      format,
      tasks: readTaskLimit(form),
    }),
  );
  if (add.isSuccess) {
    return (
      <ShownOnce label="Signing secret" secret={add.data.secret}>
        With it, any Standard Webhooks library can check the <Code>webhook-signature</Code> header. Slack has no need of
        it.
      </ShownOnce>
    );
  }
  return (
    <Form mutation={add} onSubmit={add.mutate} submit="Add webhook" secondary={<DialogCancel />}>
      <Field label="Name" hint="Where it leads, such as “on-call channel”.">
        <Input name="name" maxLength={100} autoComplete="off" required />
      </Field>
      <Field label="Address" hint="Only its host is shown afterwards. Redirects are not followed.">
        <Input name="url" type="url" placeholder="https://" autoComplete="off" required />
      </Field>
      <RadioCards label="Form" options={FORMATS} value={format} onChange={setFormat} className="sm:grid-cols-2" />
      <TaskLimitFields />
    </Form>
  );
}

export function NewWebhookDialog() {
  const trigger = (
    <Button variant="primary" icon={Plus}>
      New webhook
    </Button>
  );
  return (
    <Dialog title="New webhook" trigger={trigger}>
      <NewWebhookForm />
    </Dialog>
  );
}
