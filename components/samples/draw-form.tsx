"use client";

import { useState } from "react";
import { KeepBackCheckbox } from "@/components/test-set/keep-back-checkbox";
import { Checkbox, Fieldset } from "@/components/ui/choice";
import { DialogCancel } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { formatCount, plural } from "@/lib/common/format";
import { labelledProperties } from "@/lib/queries/case-filters";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { SUGGESTED_HOLDOUT_SHARE } from "@/lib/schemas/policy";
import type { Budget, Drawn } from "@/lib/schemas/sample";
import type { TaskDetail } from "@/lib/schemas/task";
import { blockingJudgeFor, budgetOf, draftOf, requestOf, type Draft, type DraftParams } from "./draft";
import { ForecastTable } from "./forecast-table";
import { StrategyFields } from "./strategy-fields";

function outcome(answer: Drawn | Budget) {
  if ("nextAt" in answer) return `A sample will be drawn every week. ${answer.lastNote}`;
  if (!answer.drawn) return "Every case has been drawn already. More labels need new cases.";
  const known = answer.drawn - answer.queued;
  return `Drew ${plural(answer.drawn, "case")}.${known ? ` ${formatCount(known)} of them already had gold.` : ""}`;
}

const OVERLAPS = [1, 2, 3, 4, 5].map((count) => ({ value: String(count), label: plural(count, "person", "people") }));

export function DrawForm({ task, params, onDone }: { task: TaskDetail; params: DraftParams; onDone: () => void }) {
  const [draft, setDraft] = useState(() => draftOf(task, params));
  const change = (changes: Partial<Draft>) => setDraft({ ...draft, ...changes });
  const bind = (name: "size" | "overlap" | "overlapPercent" | "class" | "from" | "to") => ({
    value: draft[name],
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  });
  const [keepBack, setKeepBack] = useState(false);
  const [shareIsSet, setShareIsSet] = useState(false);
  const draw = useApiMutation(
    async (): Promise<Drawn | Budget> => {
      // First, so that no label of this sample can come before it. The version keeps it from lowering a newer share.
      if (keepBack && !shareIsSet && !task.policy.holdoutShare) {
        const change = { holdoutShare: SUGGESTED_HOLDOUT_SHARE, basedOn: task.policyVersion };
        await api("PATCH /tasks/{task}/policy", { task: task.task, ...change });
        setShareIsSet(true);
      }
      return draft.weekly
        ? api("POST /tasks/{task}/budgets", { task: task.task, ...budgetOf(task, draft) })
        : api("POST /tasks/{task}/samples", { task: task.task, ...requestOf(draft) });
    },
    { success: outcome, onSuccess: onDone },
  );
  const properties = labelledProperties(task);
  const toggle = (property: string, on: boolean) =>
    change({ properties: properties.filter((it) => (it === property ? on : draft.properties.includes(it))) });

  return (
    <Form
      mutation={draw}
      onSubmit={() => draw.mutate()}
      submit={draft.weekly ? "Draw every week" : "Draw"}
      secondary={<DialogCancel />}
    >
      {properties.length > 1 && !draft.extend && (
        <Fieldset label="What people will label" hint="A reviewer answers all that are ticked at one look at a case.">
          {properties.map((property) => (
            <Checkbox
              key={property}
              label={property}
              checked={draft.properties.includes(property)}
              onChange={({ target }) => toggle(property, target.checked)}
            />
          ))}
        </Fieldset>
      )}
      <div className="grid gap-4 sm:grid-cols-3">
        <Field label="Cases">
          <Input type="number" required min={1} max={100_000} {...bind("size")} />
        </Field>
        <Field label="Each labelled by">
          <Select options={OVERLAPS} {...bind("overlap")} />
        </Field>
        {draft.overlap !== "1" && (
          <Field label="For this share, in %" hint="The rest get one label.">
            <Input type="number" required min={1} max={100} {...bind("overlapPercent")} />
          </Field>
        )}
      </div>
      <Checkbox
        label="Have a second reviewer read each fail"
        hint="Where failures are rare, a few slips are enough to make a good judge look bad."
        checked={draft.confirmFails}
        onChange={(event) => change({ confirmFails: event.target.checked })}
      />
      <KeepBackCheckbox task={task} checked={keepBack} onChange={setKeepBack} />
      <StrategyFields task={task} draft={draft} change={change} />
      {!draft.extend && (
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Class" hint={draft.class && "It will count for this class alone."}>
            <Select options={[{ value: "", label: "All classes" }, ...task.classes]} {...bind("class")} />
          </Field>
          <Field label="From (UTC)" optional>
            <Input type="date" disabled={draft.weekly} {...bind("from")} />
          </Field>
          <Field label="To (UTC)" optional>
            <Input type="date" disabled={draft.weekly} {...bind("to")} />
          </Field>
        </div>
      )}
      <ForecastTable task={task.task} draft={draft} />
      {!draft.extend && (
        <Checkbox
          label="Repeat every week"
          hint="Each week the queue is topped up to this many, from the cases that came since."
          checked={draft.weekly}
          onChange={({ target: { checked } }) => {
            const judge = checked && !draft.by.length && blockingJudgeFor(task, draft);
            change({ weekly: checked, ...(judge && { by: [judge] }) });
          }}
        />
      )}
      {!draft.extend && (draft.skipUnjudged || draw.error?.code === "judge_incomplete") && (
        <Checkbox
          label="Leave the cases with no verdict for a later sample"
          checked={draft.skipUnjudged}
          onChange={({ target }) => change({ skipUnjudged: target.checked })}
        />
      )}
    </Form>
  );
}
