"use client";

import { useState, type ReactElement } from "react";
import { Checkbox } from "@/components/ui/choice";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { RowList } from "@/components/ui/row-list";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { endpointChangeSchema, type EndpointView } from "@/lib/schemas/endpoint";

const SETTINGS = [
  { name: "concurrency", label: "Calls at once", min: 1, max: 256 },
  { name: "timeoutSeconds", label: "Time-out (s)", min: 0.1, max: 300, step: "any" },
  { name: "retries", label: "Retries", min: 0, max: 8 },
  { name: "monthlyCapUsd", label: "Cap ($ a month)", min: 0, step: "any" },
] as const;

const read = (values: FormValues) => ({
  url: values.text("url"),
  secret: values.text("secret") || (values.checked("dropSecret") ? null : undefined),
  models: values.all("models").map((row) => ({
    name: values.text(`${row}.name`),
    inputUsd: values.number(`${row}.inputUsd`),
    outputUsd: values.number(`${row}.outputUsd`),
  })),
  ...Object.fromEntries(SETTINGS.map(({ name }) => [name, values.number(name)])),
});

function EndpointForm({ endpoint, onDone }: { endpoint?: EndpointView; onDone: () => void }) {
  const [was] = useState(endpoint && { ...endpoint, spentUsd: undefined });
  const save = useApiMutation(
    (values: FormValues) =>
      endpoint
        ? api("PUT /endpoints/{id}", { id: endpoint.id, ...read(values), was })
        : api("POST /endpoints", { name: values.text("name"), ...read(values) }),
    { success: "Endpoint saved", onSuccess: onDone },
  );
  const price = { type: "number", min: 0, step: "any", required: true };
  return (
    <Form mutation={save} onSubmit={save.mutate} submit="Save endpoint" secondary={<DialogCancel />}>
      {!endpoint && (
        <Field label="Name" hint="Judges refer to it by this name, which cannot change.">
          <Input name="name" autoComplete="off" required />
        </Field>
      )}
      <Field
        label="Address"
        hint="The part before /chat/completions, or the address in Azure’s portal. The text of cases is sent there."
      >
        <Input name="url" type="url" placeholder="http://localhost:11434/v1" defaultValue={endpoint?.url} required />
      </Field>
      <Field
        label="Secret"
        optional
        hint={
          endpoint?.hasSecret
            ? "Leave it empty to keep the stored one. A new address needs it again."
            : "Sent as a bearer token. It is stored encrypted, and never shown again."
        }
      >
        <Input name="secret" type="password" autoComplete="new-password" />
      </Field>
      {endpoint?.hasSecret && <Checkbox name="dropSecret" label="Remove the stored secret" />}
      <RowList
        name="models"
        label="Models"
        noun="model"
        hint="Prices are for a million tokens. Costs and the cap are worked out from them, so a price of 0 is never capped. On Azure, give a deployment’s name as the model."
        initial={endpoint?.models ?? []}
        min={1}
        max={100}
        className="grid-cols-2 sm:grid-cols-4"
      >
        {(row, model) => (
          <>
            <Field label="Model" className="col-span-2">
              <Input name={`${row}.name`} defaultValue={model?.name} required />
            </Field>
            <Field label="Input ($)">
              <Input name={`${row}.inputUsd`} defaultValue={model?.inputUsd} {...price} />
            </Field>
            <Field label="Output ($)">
              <Input name={`${row}.outputUsd`} defaultValue={model?.outputUsd} {...price} />
            </Field>
          </>
        )}
      </RowList>
      <div className="grid grid-cols-2 gap-3 sm:grid-cols-4">
        {SETTINGS.map(({ label, ...input }) => (
          <Field key={input.name} label={label}>
            <Input
              type="number"
              required
              defaultValue={endpointChangeSchema.shape[input.name].parse(endpoint?.[input.name])}
              {...input}
            />
          </Field>
        ))}
      </div>
    </Form>
  );
}

export function EndpointDialog({ endpoint, trigger }: { endpoint?: EndpointView; trigger: ReactElement }) {
  const [open, setOpen] = useState(false);
  const title = endpoint ? `Edit ${endpoint.name}` : "New endpoint";
  return (
    <Dialog size="lg" title={title} trigger={trigger} open={open} onOpenChange={setOpen}>
      <EndpointForm endpoint={endpoint} onDone={() => setOpen(false)} />
    </Dialog>
  );
}
