"use client";

import { Tags } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { formatCount, plural } from "@/lib/common/format";
import { typedTags } from "@/lib/common/tags";
import { labelledProperties } from "@/lib/queries/case-filters";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { Tagging } from "@/lib/schemas/notes";
import type { TaskDetail } from "@/lib/schemas/task";
import { PropertyChoice, TagInput } from "./tag-input";

type Props = { task: TaskDetail; cases: string[]; property?: string; onDone: () => void };

export function TagDialog({ task, cases, property: filtered, onDone }: Props) {
  const [chosen, setChosen] = useState<string>();
  const property = chosen ?? filtered ?? labelledProperties(task)[0];
  const save = useApiMutation(
    (change: Pick<Tagging, "add" | "remove">) =>
      api("POST /tasks/{task}/tags", { task: task.task, property, cases, ...change }),
    { success: (saved) => `Saved the tags of ${plural(saved.cases, "case")}`, onSuccess: onDone },
  );
  return (
    <Dialog
      trigger={<Button icon={Tags}>Tag {cases.length > 1 && formatCount(cases.length)}</Button>}
      title={`Tag ${plural(cases.length, "case")}`}
      description="A tag names a failure mode. It changes no verdict."
    >
      <Form
        mutation={save}
        submit="Save tags"
        secondary={<DialogCancel />}
        onSubmit={(values) =>
          save.mutate({ add: typedTags(values.text("add")), remove: typedTags(values.text("remove")) })
        }
      >
        <PropertyChoice task={task} value={property} onChange={setChosen} />
        <Field label="Add" hint="Put commas between several.">
          <TagInput name="add" task={task.task} property={property} />
        </Field>
        <Field label="Remove" optional>
          <TagInput name="remove" task={task.task} property={property} />
        </Field>
      </Form>
    </Dialog>
  );
}
