"use client";

import { Check, Sparkles } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { formatMoney, plural } from "@/lib/common/format";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import type { Proposals } from "@/lib/schemas/failure-modes";
import type { View } from "./view";

/** Shown only where a model endpoint is set. */
export function ProposeModesDialog({ view }: { view: View }) {
  const [task, property] = [view.task.task, view.modes.property];
  const endpoints = useApiQuery("GET /models").data?.endpoints ?? [];
  const choices = endpoints.flatMap(({ name, models }) => models.map((it) => ({ endpoint: name, model: it.name })));
  const ask = useApiMutation(
    (at: number) => api("POST /tasks/{task}/failure-modes/proposals", { task, property, ...choices[at]! }),
    { invalidate: false },
  );
  if (!choices.length) return null;
  return (
    <Dialog
      size="lg"
      title="Propose failure modes"
      description="A model reads people’s notes on up to 150 cases, those with no tag first, and groups them. It gets no input or output, and no label of the test set. Nothing is tagged until you accept it."
      trigger={<Button icon={Sparkles}>Propose from the notes</Button>}
      onOpenChange={(open) => !open && !ask.isPending && ask.reset()}
    >
      {ask.data ? (
        <div className="space-y-3">
          <p role="status" className="text-muted">
            It read the notes of {plural(ask.data.read, "case")}
            {ask.data.costUsd !== null && `, for ${formatMoney(ask.data.costUsd)}`}
            {ask.data.proposals.length ? "." : ", and proposes nothing new."}
          </p>
          <ul aria-label="Proposals" className="divide-y">
            {ask.data.proposals.map((proposal) => (
              <Proposal key={proposal.tag} {...{ task, property, proposal }} />
            ))}
          </ul>
          <div className="flex justify-end">
            <DialogCancel>Done</DialogCancel>
          </div>
        </div>
      ) : (
        <Form
          mutation={ask}
          submit="Propose"
          secondary={<DialogCancel />}
          onSubmit={(values) => ask.mutate(values.number("model")!)}
        >
          <Field label="Model" hint="One call, which counts toward the endpoint’s monthly cap.">
            <Select
              name="model"
              options={choices.map(({ endpoint, model }, at) => ({
                value: String(at),
                label: `${model} at ${endpoint}`,
              }))}
            />
          </Field>
        </Form>
      )}
    </Dialog>
  );
}

type ProposalProps = { task: string; property: string; proposal: Proposals["proposals"][number] };

function Proposal({ task, property, proposal: { tag, description, cases } }: ProposalProps) {
  const accept = useApiMutation((body: { cases: string[]; add: string[] }) =>
    api("POST /tasks/{task}/tags", { task, property, ...body }),
  );
  return (
    <li className="py-3">
      <Form
        className="space-y-2"
        mutation={accept}
        onSubmit={(values) => accept.mutate({ cases: values.all("cases"), add: [values.text("add")] })}
      >
        <fieldset disabled={accept.isSuccess} className="min-w-0 space-y-2">
          <div className="flex gap-2">
            <Input name="add" aria-label={`Name for ${tag}`} autoComplete="off" defaultValue={tag} required />
            <Button type="submit" icon={Check} pending={accept.isPending}>
              {accept.isSuccess ? `Tagged ${plural(accept.data.cases, "case")}` : "Accept"}
            </Button>
          </div>
          <p className="wrap-anywhere">{description}</p>
          <details>
            <summary className="text-muted cursor-pointer">
              {plural(cases.length, "case")}. Untick any that do not fit
            </summary>
            {cases.map(({ id, note }) => (
              <div key={id} className="mt-2 flex items-start gap-2 text-xs">
                <input
                  type="checkbox"
                  name="cases"
                  value={id}
                  aria-label={id}
                  className="size-4 shrink-0"
                  defaultChecked
                />
                <p className="min-w-0 wrap-anywhere">
                  <Link className="link" href={taskPath(task, "cases", id)} target="_blank">
                    {id}
                  </Link>{" "}
                  {note}
                </p>
              </div>
            ))}
          </details>
        </fieldset>
      </Form>
    </li>
  );
}
