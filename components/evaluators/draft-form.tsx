"use client";

import { useRouter } from "next/navigation";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Input, Select, Suggestions } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { Term } from "@/components/ui/term";
import { taskPath } from "@/lib/common/paths";
import { labelledProperties } from "@/lib/queries/case-filters";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { TaskDetail } from "@/lib/schemas/task";
import type { Lane, MethodScreen } from "./methods/method-screen";
import { useNextVersion } from "./use-next-version";

const TARGETS = [
  { value: "output", label: "The output" },
  { value: "process", label: "The steps taken" },
  { value: "input", label: "The input" },
  { value: "outcome", label: "The outcome" },
] as const;

type Props = { task: TaskDetail; lane: Lane & { screen: MethodScreen }; from?: RunnableView };

/** Writes a draft: from nothing, or as the next version of another. */
export function DraftForm({ task, lane, from }: Props) {
  const { needsGold, asksTarget, Fields, read } = lane.screen;
  const router = useRouter();
  const save = useApiMutation(
    (values: FormValues) =>
      api("POST /tasks/{task}/runnables", {
        task: task.task,
        property: values.text("property"),
        version: values.text("version"),
        target:
          lane.target ??
          values.oneOf(
            "target",
            TARGETS.map(({ value }) => value),
          ) ??
          from?.identity.target,
        method: read(values),
        from: from?.id,
      }),
    { onSuccess: ({ id }) => router.push(taskPath(task.task, "evaluators", id)) },
  );
  const version = useNextVersion(task, from);
  const labelled = labelledProperties(task);
  const { identity, method } = from ?? {};
  return (
    <Card>
      <Form
        mutation={{ error: save.error, isPending: save.isPending || save.isSuccess }}
        onSubmit={save.mutate}
        submit="Save as a draft"
        secondary={<ButtonLink href={taskPath(task.task, "evaluators")}>Cancel</ButtonLink>}
      >
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Property" hint={needsGold ? "What it judges. People must label the same." : "What it checks."}>
            <Input
              name="property"
              list="properties"
              autoComplete="off"
              placeholder={needsGold ? undefined : "refund_within_limit"}
              defaultValue={identity?.property ?? (needsGold ? labelled[0] : undefined)}
              required
            />
          </Field>
          <Field label="Version" hint="Any change to what follows is a new version.">
            <Input name="version" autoComplete="off" defaultValue={version} required />
          </Field>
          {asksTarget && (
            <Field
              label="It looks at"
              hint={
                <>
                  This sets its <Term id="rung">rung</Term> under Releases.
                </>
              }
            >
              <Select name="target" options={TARGETS} defaultValue={identity?.target} />
            </Field>
          )}
        </div>
        <Suggestions id="properties" values={labelled} />
        <Fields task={task} lane={lane} from={method} />
      </Form>
    </Card>
  );
}
