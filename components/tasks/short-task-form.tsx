"use client";

import { useState } from "react";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Form, linesOf, type FormValues } from "@/components/ui/form";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useTasks } from "@/lib/queries/task";
import { fromDraft, toDraft } from "@/lib/rules/policy-fields";
import { taskNameSchema } from "@/lib/schemas/common";
import { DEFAULT_POLICY } from "@/lib/schemas/policy";
import type { Declared } from "@/lib/schemas/task";
import { BarPresets, type Bars } from "./bar-presets";

const create = (name: string, bars: Bars, form: FormValues) =>
  api("POST /starter-tasks", {
    name,
    property: form.text("property"),
    description: form.text("description") || undefined,
    criteria: linesOf(form.text("criteria")),
    judge: form.text("judge") || undefined,
    bars: { minTpr: fromDraft(bars).minTpr, minTnr: fromDraft(bars).minTnr },
  });

/** A task at hitl, with one property that people label. */
export function ShortTaskForm({ onDeclared }: { onDeclared: (declared: Declared) => void }) {
  const [name, setName] = useState("");
  const { minTpr, minTnr } = toDraft(DEFAULT_POLICY);
  const [bars, setBars] = useState<Bars>({ minTpr, minTnr });
  const save = useApiMutation((form: FormValues) => create(name, bars, form), { onSuccess: onDeclared });
  const taken = useTasks().data?.some(({ task }) => task === name) && !save.isPending && !save.isSuccess;
  const fault = taken
    ? "A task already has this name"
    : name && taskNameSchema.safeParse(name).error?.issues[0]?.message;

  return (
    <Form mutation={save} onSubmit={save.mutate} submit="Create task" submitProps={{ disabled: !!fault }}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name" hint="Used in the API, and cannot be changed later." error={fault}>
          <Input
            required
            placeholder="support_replies"
            autoComplete="off"
            value={name}
            onChange={(event) => setName(event.target.value.toLowerCase().replaceAll(/[\s-]/g, "_"))}
          />
        </Field>
        <Field label="Property" hint="What is judged, such as correctness or tone.">
          <Input name="property" defaultValue="quality" maxLength={100} required />
        </Field>
      </div>
      <Field label="Description" optional>
        <Input name="description" placeholder="Drafts replies to customers' questions" />
      </Field>
      <Field
        label="What must be true for a case to pass?"
        hint="One criterion a line. Reviewers see them beside each case."
        optional
      >
        <Textarea name="criteria" />
      </Field>
      <Field label="Version of your LLM judge" hint="At first it only advises: its verdicts stop no case." optional>
        <Input name="judge" placeholder="prompt-v1" />
      </Field>
      <BarPresets bars={bars} onChange={setBars} />
    </Form>
  );
}
