"use client";

import { useState, type ReactNode } from "react";
import { PolicyChangeTable } from "@/components/governance/policy-change";
import { ProposeDialog } from "@/components/governance/propose-dialog";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/choice";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { StaleEdit, unlessStale, useEditBase } from "@/components/ui/stale-edit";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { useCan } from "@/lib/queries/me";
import { fieldsOf, policyChange, toDraft, type PolicyDraft, type PolicyGroup } from "@/lib/rules/policy-fields";
import type { TaskDetail } from "@/lib/schemas/task";
import { BarPresets } from "./bar-presets";

function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="grid gap-x-8 gap-y-3 border-t pt-5 xl:grid-cols-[9rem_1fr]">
      <h3 className="font-semibold">{title}</h3>
      <div className="space-y-4">{children}</div>
    </div>
  );
}

const GRID = "grid grid-cols-2 gap-4 md:grid-cols-3";

export function PolicyCard({ task }: { task: TaskDetail }) {
  const editable = useCan()("tasks.edit");
  const [edits, setEdits] = useState<Partial<PolicyDraft>>({});
  const [proposing, setProposing] = useState(false);
  const draft = { ...toDraft(task.policy), ...edits };
  const change = policyChange(task.policy, edits);
  const changed = Object.keys(change).length > 0;
  const { base, basedOn, stale: moved, keepMine } = useEditBase({ version: task.policyVersion, policy: task.policy });
  // Until something is typed, the form follows the policy.
  if (moved && !changed) keepMine();
  const edit = (more: Partial<PolicyDraft>) => setEdits({ ...edits, ...more });
  const save = useApiMutation(() => api("PATCH /tasks/{task}/policy", { task: task.task, ...change, basedOn }), {
    success: "Policy saved",
    onSuccess: () => setEdits({}),
    onError: ({ code }) => setProposing(code === "motion_required"),
  });
  const stale = moved && changed && !save.isPending;

  const numbers = (group: PolicyGroup) =>
    fieldsOf(group).map(({ name, label, hint, unit, min = 0, max, optional }) => (
      <Field key={name} label={unit ? `${label} (${unit})` : label} hint={hint}>
        <Input
          type="number"
          step={unit ? "any" : 1}
          {...{ min, max, required: !optional, placeholder: optional ? "None" : undefined }}
          value={draft[name]}
          onChange={(event) => edit({ [name]: event.target.value })}
        />
      </Field>
    ));

  return (
    <Card
      title="Policy"
      description={`What a judge or a worker must prove here. ${task.governed ? "Decisions rest on it, so a change takes a motion." : "Each change is a new version in the ledger."}`}
    >
      <Form
        mutation={{ ...save, error: unlessStale(save.error, basedOn) }}
        onSubmit={() => (task.governed ? setProposing(true) : save.mutate())}
        submit={editable ? (task.governed ? "Propose the change" : "Save policy") : undefined}
        submitProps={{ disabled: !changed || stale }}
        secondary={changed && <Button onClick={() => setEdits({})}>Discard changes</Button>}
      >
        <fieldset disabled={!editable} className="min-w-0 space-y-5">
          <Group title="Bars">
            <BarPresets bars={draft} onChange={edit} />
            <div className={GRID}>{numbers("bars")}</div>
          </Group>
          <Group title="Calibration">
            <div className={GRID}>{numbers("calibration")}</div>
            <Checkbox
              label="A judge needs fresh labels to meet the bar"
              hint="Count only labels that it cannot have been tuned to."
              checked={draft.freshGold}
              onChange={(event) => edit({ freshGold: event.target.checked })}
            />
            <Checkbox
              label="Cases with the same input are related"
              hint="Five answers to one question count for less than five questions. Exact copies always do."
              checked={draft.groupBy === "input"}
              onChange={(event) => edit({ groupBy: event.target.checked ? "input" : "case" })}
            />
          </Group>
          <Group title="Governance">
            <div className={GRID}>{numbers("governance")}</div>
          </Group>
          <Group title="Ownership">
            <div className={GRID}>
              <Field label="Owner" hint="Who answers for this task.">
                <Input
                  placeholder="None"
                  maxLength={200}
                  value={draft.owner}
                  onChange={(event) => edit({ owner: event.target.value })}
                />
              </Field>
              {numbers("ownership")}
            </div>
          </Group>
        </fieldset>
        {stale && (
          <StaleEdit
            noun="policy"
            effect="If you keep them, they replace only the settings that you edited."
            onStartAgain={() => setEdits({})}
            onKeepMine={keepMine}
          >
            <PolicyChangeTable policy={base.policy} change={task.policy} />
          </StaleEdit>
        )}
      </Form>
      <ProposeDialog
        task={task.task}
        proposal={{ kind: "policy", policy: change }}
        basedOn={basedOn}
        open={proposing}
        onOpenChange={setProposing}
      >
        <PolicyChangeTable policy={task.policy} change={change} />
      </ProposeDialog>
    </Card>
  );
}
