"use client";

import { ProposeDialog } from "@/components/governance/propose-dialog";
import { RubricDiff } from "@/components/rubrics/rubric-diff";
import { Checkbox } from "@/components/ui/choice";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { QueryView } from "@/components/ui/query-view";
import { useState } from "react";
import { api } from "@/lib/queries/client";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import type { NewRubric } from "@/lib/schemas/rubric";
import { asName, criterionText, type TagDialogProps } from "./view";

/** Adds a failure mode to the property's rubric or, where that takes a motion, goes on to propose it. */
export function CriterionDialog({ view: { task, modes }, tag, onClose }: TagDialogProps) {
  const own = task.evaluators.filter(({ property }) => property === modes.property);
  const { ref } = (own.find(({ technique }) => technique === "human") ?? own[0]!).evaluation_basis;
  const rubrics = useApiQuery("GET /tasks/{task}/rubrics", { task: task.task });
  const current = rubrics.data?.rubrics.find((it) => it.ref === ref);
  const basedOn = current?.version ?? 0;
  const save = useApiMutation(
    (rubric: NewRubric) => api("POST /tasks/{task}/rubrics", { task: task.task, ...rubric, basedOn }),
    { success: ({ version }) => `Added to ${ref}, which is now at version ${version}`, onSuccess: onClose },
  );
  const [id, setId] = useState(asName(tag));
  const saving = save.isPending || save.isSuccess;
  const taken = !saving && current?.criteria.find((it) => it.id === id.trim());

  function submit(values: FormValues) {
    const { version: _, createdAt: __, ...before } = current ?? { ref, criteria: [], version: 0, createdAt: "" };
    const added = { id: id.trim(), text: values.text("text"), required: values.checked("required") };
    save.mutate({ ...before, criteria: [...before.criteria, added] });
  }

  if (save.error?.code === "motion_required" && save.variables) {
    const proposal = { kind: "rubric", rubric: save.variables } as const;
    return (
      <ProposeDialog open onOpenChange={onClose} task={task.task} {...{ basedOn, proposal }}>
        <RubricDiff before={current} after={proposal.rubric} />
      </ProposeDialog>
    );
  }
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Make “${tag}” a criterion`}
      description={`It goes into the rubric ${ref}, which reviewers read and judges are given.`}
    >
      <QueryView query={rubrics}>
        {() => (
          <Form
            mutation={save}
            onSubmit={submit}
            submit="Add criterion"
            submitProps={{ disabled: !!taken || saving }}
            secondary={<DialogCancel />}
          >
            <Field label="What must be true" hint="Say what good work does, so that anyone could check it.">
              <Textarea name="text" defaultValue={criterionText(tag)} required />
            </Field>
            <Field label="Id" error={taken && `The rubric has this criterion already: ${taken.text}`}>
              <Input name="id" autoComplete="off" value={id} onChange={({ target }) => setId(target.value)} required />
            </Field>
            <Checkbox name="required" label="Required" hint="A case that breaks it fails." defaultChecked />
            {current && own.some(({ technique }) => technique === "llm_judge") && (
              <Notice tone="warn">
                A new criterion stops the console’s judges of this rubric until each has a new version.
              </Notice>
            )}
          </Form>
        )}
      </QueryView>
    </Dialog>
  );
}
