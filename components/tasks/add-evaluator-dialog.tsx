"use client";

import { Plus } from "lucide-react";
import { useState } from "react";
import { TECHNIQUES } from "@/components/evaluators/wording";
import { ProposeWaiting } from "@/components/governance/pending-declaration";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { advisoryEvaluator, goldEvaluator } from "@/lib/rules/declarations";
import { isBlockingJudge, isJudge } from "@/lib/rules/evaluators";
import type { Evaluator } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import type { Declared, TaskDetail } from "@/lib/schemas/task";
import { announceDeclared } from "./declaration-card";
import { BASES, EPISTEMIC_STATUSES, optionsOf, TARGETS } from "./evaluator-fields";

type Draft = Omit<Evaluator, "evaluation_basis"> & Evaluator["evaluation_basis"];

/** The fields that were set, over what is usual for that technique. */
function complete({ property = "", technique = "llm_judge", version = "", ...set }: Partial<Draft>): Draft {
  const usual =
    technique === "human" ? goldEvaluator(property, "advisory") : advisoryEvaluator({ property, technique, version });
  const { evaluation_basis, ...rest } = usual;
  return { ...rest, ...evaluation_basis, version, ...set };
}

function EvaluatorForm({ task, onDone }: { task: TaskDetail; onDone: (declared: Declared) => void }) {
  const [set, setSet] = useState<Partial<Draft>>({ property: task.evaluators[0]?.property });
  const draft = complete(set);
  const { kind, ref, property, version, ...rest } = draft;
  const evaluator: Evaluator = {
    ...rest,
    property: property.trim(),
    version: version.trim(),
    evaluation_basis: { kind, ref: ref.trim() },
  };
  const add = useApiMutation(() => api("POST /tasks/{task}/evaluators", { task: task.task, ...evaluator }), {
    onSuccess(declared) {
      announceDeclared(declared);
      onDone(declared);
    },
  });
  const bind = (name: keyof Draft) => ({
    value: draft[name],
    required: true,
    onChange: (event: { target: { value: string } }) => setSet({ ...set, [name]: event.target.value }),
  });

  return (
    <Form mutation={add} onSubmit={() => add.mutate()} submit="Add evaluator" secondary={<DialogCancel />}>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Property" hint="What is judged.">
          <Input {...bind("property")} />
        </Field>
        <Field label="Version" hint="A changed model or prompt is a new version.">
          <Input {...bind("version")} />
        </Field>
        <Field
          label="Technique"
          hint={isJudge(draft) ? "Needs gold labels. Could an exact check decide instead?" : "Needs no calibration."}
        >
          <Select {...bind("technique")} options={optionsOf(TECHNIQUES)} />
        </Field>
        <Field label="Target" hint="What it looks at.">
          <Select {...bind("target")} options={optionsOf(TARGETS)} />
        </Field>
        <Field label="Basis" hint="What it judges against.">
          <Select {...bind("kind")} options={optionsOf(BASES)} />
        </Field>
        <Field label="Basis reference" hint="The name of that rubric, rule or set of labels.">
          <Input {...bind("ref")} />
        </Field>
        <Field label="Epistemic status" hint="Whether its verdict is the truth, or stands in for it.">
          <Select {...bind("epistemic_status")} options={optionsOf(EPISTEMIC_STATUSES)} />
        </Field>
        <Field label="Authority" hint="Only a blocking evaluator can stop a case.">
          <Select {...bind("authority")} options={optionsOf({ advisory: "Advisory", blocking: "Blocking" })} />
        </Field>
      </div>
      {isBlockingJudge(evaluator) && (
        <Notice tone="warn">
          A judge earns the authority to stop cases by a handoff. Add it as advisory, measure it against labels, then
          propose the handoff.
        </Notice>
      )}
      {evaluator.version && (
        <p className="text-muted">
          Its verdicts will name it <Code>{keyOf(evaluator)}</Code>.
        </p>
      )}
    </Form>
  );
}

export function AddEvaluatorDialog({ task }: { task: TaskDetail }) {
  const [open, setOpen] = useState(false);
  const [saved, setSaved] = useState<Declared>();
  function done(declared: Declared) {
    setOpen(false);
    setSaved(declared);
  }
  return (
    <>
      <Dialog
        size="lg"
        title="Add an evaluator"
        description="These fields together are its identity. It is added in the next version of the declaration."
        trigger={<Button icon={Plus}>Add an evaluator</Button>}
        open={open}
        onOpenChange={setOpen}
      >
        <EvaluatorForm task={task} onDone={done} />
      </Dialog>
      <ProposeWaiting declared={saved} onClose={() => setSaved(undefined)} />
    </>
  );
}
