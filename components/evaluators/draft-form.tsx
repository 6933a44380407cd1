"use client";

import { useRouter } from "next/navigation";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Input, Select, Suggestions } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import { taskPath } from "@/lib/common/paths";
import { labelledProperties } from "@/lib/queries/case-filters";
import { api } from "@/lib/queries/client";
import { useApiMutation } from "@/lib/queries/hooks";
import type { RunnableView } from "@/lib/schemas/runnable";
import type { TaskDetail } from "@/lib/schemas/task";
import { CheckFields, readCheck } from "./check-fields";
import { JudgeFields, readJudge } from "./judge-fields";

export type Lane = "check" | "outcome" | "judge";

export const laneOf = ({ method, identity }: RunnableView): Lane =>
  method.kind === "judge" ? "judge" : identity.target === "outcome" ? "outcome" : "check";

const TARGETS = [
  { value: "output", label: "The output" },
  { value: "process", label: "The steps taken" },
  { value: "input", label: "The input" },
  { value: "outcome", label: "The outcome" },
];

/** "judge-v2" is followed by "judge-v3". */
const nextVersion = (version: string) =>
  /\d$/.test(version) ? version.replace(/\d+$/, (digits) => String(Number(digits) + 1)) : `${version}-2`;

/** Writes a draft: from nothing, or as the next version of another. */
export function DraftForm({ task, lane, from }: { task: TaskDetail; lane: Lane; from?: RunnableView }) {
  const router = useRouter();
  const save = useApiMutation(
    (values: FormValues) =>
      api.post<RunnableView>(taskPath(task.task, "runnables"), {
        property: values.text("property"),
        version: values.text("version"),
        target: lane === "outcome" ? "outcome" : values.text("target") || from?.identity.target,
        method: lane === "judge" ? readJudge(values) : readCheck(values),
      }),
    { onSuccess: ({ id }) => router.push(taskPath(task.task, "evaluators", id)) },
  );
  const labelled = labelledProperties(task);
  const judge = lane === "judge";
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
          <Field label="Property" hint={judge ? "What it judges. People must label the same." : "What it checks."}>
            <Input
              name="property"
              list="properties"
              autoComplete="off"
              placeholder={judge ? undefined : "refund_within_limit"}
              defaultValue={identity?.property ?? (judge ? labelled[0] : undefined)}
              required
            />
          </Field>
          <Field label="Version" hint="Any change to what follows is a new version.">
            <Input
              name="version"
              autoComplete="off"
              defaultValue={identity && nextVersion(identity.version)}
              required
            />
          </Field>
          {judge && (
            <Field label="It looks at" hint="This sets its rung on the ladder.">
              <Select name="target" options={TARGETS} defaultValue={identity?.target} />
            </Field>
          )}
        </div>
        <Suggestions id="properties" values={labelled} />
        {judge ? (
          <JudgeFields task={task} from={method?.kind === "judge" ? method : undefined} />
        ) : (
          <CheckFields outcome={lane === "outcome"} from={method?.kind === "judge" ? undefined : method} />
        )}
      </Form>
    </Card>
  );
}
