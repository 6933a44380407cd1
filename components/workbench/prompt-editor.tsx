"use client";

import { X } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import type { Subject } from "@/components/evaluators/methods/subject";
import { useNextVersion } from "@/components/evaluators/use-next-version";
import { Button } from "@/components/ui/button";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { taskPath, withQuery } from "@/lib/common/paths";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import { TryCase } from "./try-case";
import type { PromptEdit } from "./use-prompt-edit";

function Examples({ edit: { examples, removeExample } }: { edit: PromptEdit }) {
  if (!examples.length) return null;
  return (
    <div className="space-y-1.5">
      <h3 className="font-medium">Examples</h3>
      <ul aria-label="Examples" className="flex flex-wrap gap-1.5">
        {examples.map(({ case: id, verdict }) => (
          <li key={id} className="flex min-w-0 items-center gap-1.5 rounded-lg border pl-2 wrap-anywhere">
            {id} <VerdictBadge verdict={verdict} />
            <Button
              variant="ghost"
              size="sm"
              icon={X}
              aria-label={`Remove example ${id}`}
              onClick={() => removeExample(id)}
            />
          </li>
        ))}
      </ul>
      <p className="text-muted text-xs">The judge sees each with its answer. They count toward none of its rates.</p>
    </div>
  );
}

/** A version never changes, so an edit is saved as the next draft, which opens compared with this one. */
export function PromptEditor({ task, runnable, edit }: Subject & { edit: PromptEdit }) {
  const router = useRouter();
  const [caseId, setCaseId] = useState("");
  const { property, target } = runnable.identity;
  const version = useNextVersion(task, runnable);
  const save = useApiMutation(
    (values: FormValues) =>
      api("POST /tasks/{task}/runnables", {
        task: task.task,
        property,
        target,
        version: values.text("version"),
        method: edit.method,
        from: runnable.id,
      }),
    { onSuccess: ({ id }) => router.push(withQuery(taskPath(task.task, "evaluators", id), { against: runnable.key })) },
  );
  return (
    <div className="min-w-0 space-y-4">
      <Form
        mutation={{ error: save.error, isPending: save.isPending || save.isSuccess }}
        onSubmit={save.mutate}
        submit={edit.changed ? "Save as a new draft" : undefined}
        secondary={<Button onClick={edit.reset}>Undo my changes</Button>}
      >
        <Field label="Prompt" hint="Change it, and try a case. Nothing is stored until you save it as a new draft.">
          <Textarea
            name="prompt"
            rows={12}
            maxLength={20_000}
            value={edit.prompt}
            onChange={({ target }) => edit.setPrompt(target.value)}
            required
          />
        </Field>
        <Examples edit={edit} />
        {edit.changed && (
          <Field label="Version">
            <Input name="version" autoComplete="off" defaultValue={version} required />
          </Field>
        )}
      </Form>
      <div className="space-y-2 border-t pt-4">
        <Field label="Any other case">
          <Input
            placeholder="Its id"
            autoComplete="off"
            value={caseId}
            onChange={({ target }) => setCaseId(target.value)}
          />
        </Field>
        <TryCase edit={edit} caseId={caseId.trim()} />
      </div>
    </div>
  );
}
