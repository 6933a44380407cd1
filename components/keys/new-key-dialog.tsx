"use client";

import { Plus } from "lucide-react";
import { useState } from "react";
import { readTaskLimit, TaskLimitFields } from "@/components/people/access-fields";
import { ShownOnce } from "@/components/people/shown-once";
import { Button } from "@/components/ui/button";
import { RadioCards } from "@/components/ui/choice";
import { Code } from "@/components/ui/code";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Form, linesOf, type FormValues } from "@/components/ui/form";
import { humanize } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { KEY_KINDS, type KeyKind } from "@/lib/schemas/roles";

const KIND_HINTS: Record<KeyKind, string> = {
  worker: "Sends cases and asks the gate. It cannot judge its own work.",
  evaluator: "Reads cases without their gold, and writes the verdicts of the evaluators you list.",
  pipeline: "Sends cases and verdicts, imports without labels, asks the gate, and reads all but gold.",
  import: "Imports files, labels too, on your behalf. You must be an owner.",
  read: "Reads what an auditor may.",
};

function NewKeyForm() {
  const can = useCan();
  const [kind, setKind] = useState<KeyKind>("pipeline");
  const create = useApiMutation((form: FormValues) =>
    api("POST /keys", {
      name: form.text("name"),
      kind,
      evaluators: linesOf(form.text("evaluators")),
      tasks: readTaskLimit(form),
      rateLimit: form.number("rateLimit"),
    }),
  );
  if (create.isSuccess) {
    return (
      <ShownOnce label="API key" secret={create.data.key}>
        Send it as <Code>Authorization: Bearer …</Code>, or set <Code>TOUCHSTONE_API_KEY</Code> for the command line.
      </ShownOnce>
    );
  }
  const kinds = KEY_KINDS.map((value) => ({
    value,
    label: humanize(value),
    description: KIND_HINTS[value],
    disabled: value === "import" && !can("imports.labels"),
  }));
  return (
    <Form mutation={create} onSubmit={create.mutate} submit="Create key" secondary={<DialogCancel />}>
      <Field label="Name" hint="What will use it, such as “nightly evals”.">
        <Input name="name" maxLength={100} autoComplete="off" required />
      </Field>
      <RadioCards label="Kind" options={kinds} value={kind} onChange={setKind} className="sm:grid-cols-2" />
      {kind === "evaluator" && (
        <Field label="Evaluators" hint="One a line, as property:technique:version.">
          <Textarea name="evaluators" mono rows={2} placeholder="correctness:llm_judge:1" required />
        </Field>
      )}
      <TaskLimitFields />
      <Field label="Requests a minute" hint="Leave it empty for the console's default." optional>
        <Input name="rateLimit" type="number" min={1} />
      </Field>
    </Form>
  );
}

export function NewKeyDialog() {
  return (
    <Dialog
      title="New API key"
      size="lg"
      trigger={
        <Button variant="primary" icon={Plus}>
          New key
        </Button>
      }
    >
      <NewKeyForm />
    </Dialog>
  );
}
