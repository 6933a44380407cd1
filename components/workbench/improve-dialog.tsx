"use client";

import { WandSparkles } from "lucide-react";
import { useState } from "react";
import { paramsOf, type Subject } from "@/components/evaluators/methods/subject";
import { Button } from "@/components/ui/button";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { QueryView } from "@/components/ui/query-view";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import type { JudgeMethod } from "@/lib/schemas/method";
import { newImprovementSchema } from "@/lib/schemas/workbench";

const DEFAULTS = newImprovementSchema.parse({});

export function ImproveDialog({ method, ...subject }: Subject & { method: JudgeMethod }) {
  const [open, setOpen] = useState(false);
  const models = useApiQuery("GET /models");
  const writers = (models.data?.endpoints ?? []).flatMap(({ name: endpoint, models }) =>
    models.map(({ name: model }) => ({ endpoint, model })),
  );
  const start = useApiMutation(
    (values: FormValues) =>
      api("POST /tasks/{task}/runnables/{id}/improvement", {
        ...paramsOf(subject),
        rounds: values.number("rounds"),
        capUsd: values.number("capUsd"),
        writer: writers[values.number("writer") ?? -1],
      }),
    { onSuccess: () => setOpen(false) },
  );
  return (
    <Dialog
      title="Improve it"
      description="It works on the saved prompt and ends in a new draft. The judge's mistakes and the reviewers' notes are sent to the model below."
      trigger={<Button icon={WandSparkles}>Improve it</Button>}
      open={open}
      onOpenChange={setOpen}
    >
      <Form mutation={start} onSubmit={start.mutate} submit="Start" secondary={<DialogCancel />}>
        <div className="grid grid-cols-2 gap-4">
          <Field label="Rounds" hint="Each tries one new prompt.">
            <Input name="rounds" type="number" min={1} max={10} defaultValue={DEFAULTS.rounds} required />
          </Field>
          <Field label="Spend at most ($)" hint="For all rounds together.">
            <Input name="capUsd" type="number" min={0.01} step="any" defaultValue={DEFAULTS.capUsd} required />
          </Field>
        </div>
        <QueryView query={models}>
          {() => (
            <Field label="Model that rewrites" hint="It is asked once a round, so a stronger one adds little cost.">
              <Select
                name="writer"
                options={writers.map((it, at) => ({ value: String(at), label: `${it.model} at ${it.endpoint}` }))}
                defaultValue={writers.findIndex((it) => it.endpoint === method.endpoint && it.model === method.model)}
              />
            </Field>
          )}
        </QueryView>
      </Form>
    </Dialog>
  );
}
