"use client";

import { ListPlus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Fieldset } from "@/components/ui/choice";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { formatCount, plural } from "@/lib/common/format";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { Handpick, Handpicked } from "@/lib/schemas/case-list";
import type { TaskDetail } from "@/lib/schemas/task";
import { labelledProperties } from "../../lib/queries/case-filters";

function describe({ queued, alreadyQueued, alreadyLabelled, erased }: Handpicked) {
  const left = Object.entries({ "already queued": alreadyQueued, "already labelled": alreadyLabelled, erased });
  const notes = left.flatMap(([why, count]) => (count ? `${formatCount(count)} ${why}` : []));
  return [`${formatCount(queued)} queued for review`, ...notes].join(", ");
}

export function HandpickDialog({ task, cases, onDone }: { task: TaskDetail; cases: string[]; onDone?: () => void }) {
  const [open, setOpen] = useState(false);
  const send = useApiMutation((body: Handpick) => api("POST /tasks/{task}/handpicks", { task: task.task, ...body }), {
    success: describe,
    onSuccess() {
      setOpen(false);
      onDone?.();
    },
  });
  return (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      trigger={<Button icon={ListPlus}>Send {cases.length > 1 && `${formatCount(cases.length)} `}to review</Button>}
      title={`Send ${plural(cases.length, "case")} to review`}
      description="Hand-picked cases are labelled like any other. They count toward no rate until a sample draws them, since they were not chosen at random."
    >
      <Form
        mutation={send}
        submit="Send to review"
        secondary={<DialogCancel />}
        onSubmit={(v) => send.mutate({ cases, properties: v.all("properties"), overlap: v.number("overlap")! })}
      >
        <Fieldset label="Properties to label">
          {labelledProperties(task).map((property) => (
            <Checkbox key={property} name="properties" value={property} label={property} defaultChecked />
          ))}
        </Fieldset>
        <Field label="People for each case">
          <Select name="overlap" options={["1", "2", "3", "4", "5"]} />
        </Field>
      </Form>
    </Dialog>
  );
}
