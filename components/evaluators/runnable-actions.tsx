"use client";

import { Archive, ArchiveRestore, CopyPlus, Pause, Play, Stamp } from "lucide-react";
import { useState } from "react";
import { Button, ButtonLink } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/choice";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath, withQuery } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { RunnableChange } from "@/lib/schemas/runnable";
import { screenOf } from "./methods";
import { paramsOf, type Subject } from "./methods/subject";
import { useOutdated } from "./outdated-draft";

const readShare = (values: FormValues) => (values.number("share") ?? 100) / 100;

function ShareField({ share }: { share: number }) {
  return (
    <Field
      label="Share of new cases (%)"
      hint="Chosen by a hash of the id. Cases drawn for a sample are always judged."
    >
      <Input
        name="share"
        type="number"
        min={0}
        max={100}
        step="any"
        defaultValue={Number((share * 100).toFixed(6))}
        required
      />
    </Field>
  );
}

function RegisterDialog(subject: Subject) {
  const { task, runnable } = subject;
  const [blocking, setBlocking] = useState(false);
  const { needsGold, registration } = screenOf(runnable.method);
  const register = useApiMutation(
    (values: FormValues) =>
      api("POST /tasks/{task}/runnables/{id}/registration", {
        ...paramsOf(subject),
        authority: blocking ? "blocking" : "advisory",
        share: readShare(values),
      }),
    { success: `${evaluatorName(runnable.key)} is registered` },
  );
  return (
    <Dialog
      title={`Register ${evaluatorName(runnable.key)}`}
      description={registration}
      trigger={
        <Button variant={runnable.run || runnable.training || !needsGold ? "primary" : "secondary"} icon={Stamp}>
          Register
        </Button>
      }
    >
      <Form mutation={register} onSubmit={register.mutate} submit="Register" secondary={<DialogCancel />}>
        {!needsGold && (
          <Checkbox
            label="Stop a case that fails it"
            hint={`Otherwise its fails are only recorded.${task.governed ? " On this task, the governors vote on that first." : ""}`}
            checked={blocking}
            onChange={({ target }) => setBlocking(target.checked)}
          />
        )}
        {!blocking && <ShareField share={1} />}
      </Form>
    </Dialog>
  );
}

function ShareDialog(subject: Subject) {
  const [open, setOpen] = useState(false);
  const save = useApiMutation(
    (values: FormValues) =>
      api("PATCH /tasks/{task}/runnables/{id}", { ...paramsOf(subject), share: readShare(values) }),
    {
      onSuccess: () => setOpen(false),
    },
  );
  return (
    <Dialog title="How much it judges" trigger={<Button>Set its share</Button>} open={open} onOpenChange={setOpen}>
      <Form mutation={save} onSubmit={save.mutate} submit="Save" secondary={<DialogCancel />}>
        <ShareField share={subject.runnable.share} />
      </Form>
    </Dialog>
  );
}

export function RunnableActions(subject: Subject) {
  const { id, status, paused, gates, training } = subject.runnable;
  const change = useApiMutation(
    (changes: RunnableChange) => api("PATCH /tasks/{task}/runnables/{id}", { ...paramsOf(subject), ...changes }),
    { toastError: true },
  );
  const making = (changes: RunnableChange) => ({ pending: change.isPending, onClick: () => change.mutate(changes) });
  const outdated = useOutdated(subject.task.task, subject.runnable);
  const archived = status === "archived";
  return (
    <>
      <ButtonLink icon={CopyPlus} href={withQuery(taskPath(subject.task.task, "evaluators", "new"), { from: id })}>
        New version
      </ButtonLink>
      {(archived || status === "draft") && (
        <Button icon={archived ? ArchiveRestore : Archive} {...making({ archived: !archived })}>
          {archived ? "Restore" : "Archive"}
        </Button>
      )}
      {status === "draft" && !outdated && (!training || training.status === "done") && <RegisterDialog {...subject} />}
      {status === "registered" && !gates && <ShareDialog {...subject} />}
      {(status === "registered" || paused) && (
        <Button icon={paused ? Play : Pause} {...making({ paused: !paused })}>
          {paused ? "Resume" : "Pause"}
        </Button>
      )}
    </>
  );
}
