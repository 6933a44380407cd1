"use client";

import { ProposeWaiting } from "@/components/governance/pending-declaration";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { NewProperty } from "@/lib/schemas/failure-modes";
import { asName, criterionText, type TagDialogProps } from "./view";

export function PropertyDialog({ view: { task }, tag, onClose }: TagDialogProps) {
  const add = useApiMutation(
    (body: NewProperty) => api("POST /tasks/{task}/properties", { task: task.task, ...body }),
    {
      success: ({ status }, { property }) =>
        status === "pending" ? `${property} waits for a motion` : `Added ${property}. Draw a sample to label it`,
      onSuccess: ({ status }) => status !== "pending" && onClose(),
    },
  );
  if (add.data?.status === "pending") return <ProposeWaiting declared={add.data} onClose={onClose} />;
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Make “${tag}” a property`}
      description="A property has its own labels, judges and rates. This one starts with a rubric of one criterion, and stops no case. Tags are not verdicts, so it starts with no labels."
    >
      <Form
        mutation={add}
        submit="Add property"
        secondary={<DialogCancel />}
        onSubmit={(values) =>
          add.mutate({ property: values.text("property"), criterion: { id: asName(tag), text: values.text("text") } })
        }
      >
        <Field label="Name">
          <Input name="property" autoComplete="off" defaultValue={`no_${asName(tag)}`} required />
        </Field>
        <Field label="What must be true">
          <Textarea name="text" defaultValue={criterionText(tag)} required />
        </Field>
      </Form>
    </Dialog>
  );
}
