"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { governedEdit } from "@/components/governance/governed-edit";
import { ProposeDialog } from "@/components/governance/propose-dialog";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/choice";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { RowList } from "@/components/ui/row-list";
import { StaleEdit, useEditBase } from "@/components/ui/stale-edit";
import { taskPath } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { NewRubric, Rubric } from "@/lib/schemas/rubric";
import type { TaskDetail } from "@/lib/schemas/task";
import { RubricDiff } from "./rubric-diff";
import { usersOf } from "./rubrics-card";

const SCALE = { min: "Lowest score", max: "Highest score", passAt: "Passes from" };
const VERDICTS = [
  { value: "fail", label: "Fail" },
  { value: "pass", label: "Pass" },
];

function read(values: FormValues, ref: string): NewRubric {
  const examples = values.all("examples").map((row) => ({
    case: values.raw(`${row}.case`),
    verdict: values.text(`${row}.verdict`) as "pass" | "fail",
    note: values.text(`${row}.note`) || undefined,
  }));
  return {
    ref,
    instructions: values.text("instructions") || undefined,
    criteria: values.all("criteria").map((row) => ({
      id: values.text(`${row}.id`),
      text: values.text(`${row}.text`),
      required: values.checked(`${row}.required`),
    })),
    labelCriteria: values.checked("labelCriteria") || undefined,
    scale: values.checked("scaled")
      ? { min: values.number("min")!, max: values.number("max")!, passAt: values.number("passAt")! }
      : undefined,
    examples: examples.length ? examples : undefined,
  };
}

function ScaleFields({ scale }: Pick<NewRubric, "scale">) {
  const [scaled, setScaled] = useState(!!scale);
  const given: Record<string, number> = scale ?? { min: 1, max: 5, passAt: 4 };
  return (
    <>
      <Checkbox
        name="scaled"
        label="Ask for a score"
        checked={scaled}
        onChange={({ target }) => setScaled(target.checked)}
      />
      {scaled && (
        <div className="grid max-w-md grid-cols-3 gap-3">
          {Object.entries(SCALE).map(([name, label]) => (
            <Field key={name} label={label}>
              <Input
                name={name}
                type="number"
                step={name === "passAt" ? "any" : 1}
                defaultValue={given[name]}
                required
              />
            </Field>
          ))}
        </div>
      )}
    </>
  );
}

type Props = { task: TaskDetail; rubrics: Rubric[]; current?: Rubric };

/** Saves a rubric's next version or, where that takes a motion, goes on to propose it. */
export function RubricForm({ task, rubrics, current: latest }: Props) {
  const edit = useEditBase(latest);
  const { opened: current, basedOn } = edit;
  const router = useRouter();
  const exists = (ref: string) => rubrics.some((it) => it.ref === ref);
  const save = useApiMutation(
    (rubric: NewRubric) => api("POST /tasks/{task}/rubrics", { task: task.task, ...rubric, basedOn }),
    {
      success: ({ ref, version }) => `Version ${version} of ${ref} is in force`,
      onSuccess: ({ ref }) => router.push(taskPath(task.task, "evaluators", "rubrics", ref)),
    },
  );
  const { stale, proposed, form } = governedEdit(edit, save);
  const awaited = task.evaluators
    .map(({ evaluation_basis: basis }) => basis)
    .find(({ kind, ref }) => (kind === "rubric" || kind === "human_gold") && !exists(ref));
  const needsMotion = task.governed && current && usersOf(task, current.ref).length > 0;

  return (
    <Card>
      <Form
        key={edit.resets}
        {...form}
        onSubmit={(values) => save.mutate(read(values, current?.ref ?? values.text("ref")))}
        submit={needsMotion ? "Review and propose" : "Save rubric"}
        secondary={<ButtonLink href={taskPath(task.task, "evaluators")}>Cancel</ButtonLink>}
      >
        {!current && (
          <Field label="Name" className="max-w-md" hint="It applies to each evaluator whose basis has this name.">
            <Input name="ref" autoComplete="off" defaultValue={awaited?.ref} required />
          </Field>
        )}
        <Field label="Instructions" optional hint="Reviewers and judges read this first. Markdown works.">
          <Textarea name="instructions" rows={4} defaultValue={current?.instructions} />
        </Field>
        <RowList
          name="criteria"
          label="Criteria"
          noun="criterion"
          hint={`A case fails if it fails a required criterion. The rest are only recorded.${current ? " Adding one, removing one or changing which are required stops the console's judges of this rubric until each has a new version." : ""}`}
          initial={current?.criteria ?? []}
          min={1}
          max={100}
          className="sm:grid-cols-[11rem_1fr_auto]"
        >
          {(row, criterion) => (
            <>
              <Field label="Id">
                <Input name={`${row}.id`} autoComplete="off" defaultValue={criterion?.id} required />
              </Field>
              <Field label="What must be true">
                <Textarea
                  name={`${row}.text`}
                  rows={1}
                  className="field-sizing-content py-[5px]!"
                  defaultValue={criterion?.text}
                  required
                />
              </Field>
              <Checkbox
                name={`${row}.required`}
                label="Required"
                className="sm:mt-8"
                defaultChecked={criterion?.required ?? true}
              />
            </>
          )}
        </RowList>
        <div className="space-y-3">
          <Checkbox
            name="labelCriteria"
            label="Ask reviewers about each criterion"
            hint="Slower to label, and judges are then calibrated criterion by criterion."
            defaultChecked={current?.labelCriteria}
          />
          <ScaleFields scale={current?.scale} />
        </div>
        <RowList
          name="examples"
          label="Examples"
          noun="example"
          hint="Cases that reviewers and judges are shown with their answer. Once an example, a case counts toward no rate, for good."
          initial={current?.examples ?? []}
          max={50}
          className="sm:grid-cols-[11rem_7rem_1fr]"
        >
          {(row, example) => (
            <>
              <Field label="Case id">
                <Input name={`${row}.case`} autoComplete="off" defaultValue={example?.case} required />
              </Field>
              <Field label="Verdict">
                <Select name={`${row}.verdict`} options={VERDICTS} defaultValue={example?.verdict} />
              </Field>
              <Field label="Why" optional>
                <Textarea
                  name={`${row}.note`}
                  rows={1}
                  className="field-sizing-content py-[5px]!"
                  defaultValue={example?.note}
                />
              </Field>
            </>
          )}
        </RowList>
        {stale && latest && (
          <StaleEdit noun="rubric" onStartAgain={edit.startAgain} onKeepMine={edit.keepMine}>
            <RubricDiff before={edit.base} after={latest} />
          </StaleEdit>
        )}
      </Form>
      {proposed && (
        <ProposeDialog
          task={task.task}
          basedOn={basedOn}
          proposal={{ kind: "rubric", rubric: proposed }}
          open
          onOpenChange={save.reset}
        >
          <RubricDiff before={latest} after={proposed} />
        </ProposeDialog>
      )}
    </Card>
  );
}
