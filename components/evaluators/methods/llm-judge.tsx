"use client";

import { Checkbox, Fieldset } from "@/components/ui/choice";
import { Field, Input, Select } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { QueryView } from "@/components/ui/query-view";
import { Term } from "@/components/ui/term";
import { formatCount } from "@/lib/common/format";
import { taskPath, withQuery } from "@/lib/common/paths";
import { useRubrics } from "@/lib/queries/evaluation";
import { DEFAULT_MAX_TOKENS, judgeSchema, reasoningEffortSchema, type JudgeMethod } from "@/lib/schemas/method";
import type { TaskDetail } from "@/lib/schemas/task";
import type { MethodScreen, NewMethod } from "./method-screen";
import { ModelFields, modelName } from "./model-fields";
import { PromptField } from "./prompt-field";

function judgeItems(method: JudgeMethod, task: string) {
  const { rubric } = method;
  const rubricLink = rubric && (
    <Link
      className="link"
      href={withQuery(taskPath(task, "evaluators", "rubrics", rubric.ref), { version: rubric.version })}
    >
      {rubric.ref}, version {rubric.version}
    </Link>
  );
  return [
    { term: "Model", value: modelName(method) },
    { term: <Term id="rubric" />, value: rubricLink ?? "None" },
    { term: "Examples", value: method.examples?.map((it) => it.case).join(", ") },
    { term: "Temperature", value: method.temperature ?? "The endpoint's own" },
    { term: "Reasoning effort", value: method.reasoningEffort },
    { term: "Reply", value: `At most ${formatCount(method.maxTokens)} tokens` },
  ];
}

function readJudge(values: FormValues): NewMethod {
  const ref = values.raw("rubric");
  const examples = values.all("examples").map((it): unknown => JSON.parse(it));
  return {
    kind: "judge",
    endpoint: values.raw("endpoint"),
    model: values.raw("model"),
    prompt: values.text("prompt"),
    rubric: ref ? { ref } : undefined,
    examples: examples.length ? judgeSchema.shape.examples.parse(examples) : undefined,
    temperature: values.number("temperature"),
    reasoningEffort: values.oneOf("reasoningEffort", reasoningEffortSchema.options),
    maxTokens: values.number("maxTokens"),
  };
}

function JudgeFields({ task, from }: { task: TaskDetail; from?: JudgeMethod }) {
  const rubrics = useRubrics(task.task);
  const peoples = task.evaluators.find(({ technique }) => technique === "human")?.evaluation_basis.ref;
  return (
    <>
      <ModelFields from={from} />
      <PromptField initial={from?.prompt} />
      {from?.examples && (
        <Fieldset label="Examples" hint="Cases that it sees with their answer. Add more from its workbench.">
          {from.examples.map((example) => (
            <Checkbox
              key={example.case}
              name="examples"
              value={JSON.stringify(example)}
              label={`${example.case} (${example.verdict})`}
              defaultChecked
            />
          ))}
        </Fieldset>
      )}
      <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-4">
        <QueryView query={rubrics}>
          {(data) => (
            <Field label="Rubric" hint="With one, it must cite evidence for each criterion.">
              <Select
                name="rubric"
                options={[{ value: "", label: "None: the prompt alone" }, ...data.rubrics.map(({ ref }) => ref)]}
                defaultValue={from ? from.rubric?.ref : peoples}
              />
            </Field>
          )}
        </QueryView>
        <Field label="Temperature" optional hint="Left to the endpoint if empty.">
          <Input name="temperature" type="number" min={0} max={2} step="any" defaultValue={from?.temperature} />
        </Field>
        <Field label="Reasoning effort" optional hint="For a model that thinks first.">
          <Select
            name="reasoningEffort"
            options={[{ value: "", label: "Left to the model" }, ...reasoningEffortSchema.options]}
            defaultValue={from?.reasoningEffort}
          />
        </Field>
        <Field label="Most tokens in a reply" hint="Thinking counts too. A reply that is cut off is an error.">
          <Input
            name="maxTokens"
            type="number"
            min={16}
            max={200_000}
            defaultValue={from?.maxTokens ?? DEFAULT_MAX_TOKENS}
            required
          />
        </Field>
      </div>
    </>
  );
}

export const llmJudge: MethodScreen<JudgeMethod> = {
  needsGold: true,
  registration:
    "It judges new cases from now on. Its verdicts are recorded and measured, and stop nothing until a handoff. What it has judged already is kept, and not paid for twice.",
  name: modelName,
  details: judgeItems,
  longText: ({ prompt }) => ({ label: "Prompt", text: prompt }),
  lanes: [
    {
      value: "judge",
      label: "No, it takes judgment",
      description: "An LLM judge. It costs money, makes mistakes, and is trusted only as far as people's labels show.",
    },
  ],
  asksTarget: true,
  Fields: JudgeFields,
  read: readJudge,
};
