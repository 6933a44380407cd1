"use client";

import { useState } from "react";
import { Checkbox, Fieldset } from "@/components/ui/choice";
import { Field, Input, Select } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form";
import { evaluatorOptions } from "@/lib/common/evaluator-name";
import { isJudge } from "@/lib/rules/evaluators";
import { EMBEDDED_BYTES, type ClassifierMethod } from "@/lib/schemas/method";
import type { TaskDetail } from "@/lib/schemas/task";
import type { NewMethod } from "./method-screen";
import { ModelFields } from "./model-fields";

export function ClassifierFields({ task, from }: { task: TaskDetail; from?: ClassifierMethod }) {
  const [embeds, setEmbeds] = useState(!!from?.embeddings);
  const teachers = task.evaluators.filter(isJudge).map(({ key }) => key);
  return (
    <>
      <Field
        label="Teacher"
        hint="Its verdicts on unlabelled cases are used too, but only if a test on your labels says that they help."
      >
        <Select
          name="teacher"
          options={[{ value: "", label: "None" }, ...evaluatorOptions(teachers)]}
          defaultValue={from?.teacher}
        />
      </Field>
      <Fieldset
        label="Embeddings"
        hint="Numbers for what an output means, which help when one failure is worded in many ways. Each output is then sent to an endpoint and paid for, and if the classifier can stop cases, each waits for that answer."
      >
        <Checkbox
          name="embeds"
          label="Also read each output's embedding"
          checked={embeds}
          onChange={({ target }) => setEmbeds(target.checked)}
        />
      </Fieldset>
      {embeds && (
        <>
          <ModelFields from={from?.embeddings} forEmbeddings />
          <Field
            label="Most bytes of an output to send"
            hint="A longer output is cut. For a model that reads only 512 tokens, try 1,500."
          >
            <Input
              name="maxBytes"
              type="number"
              {...EMBEDDED_BYTES}
              defaultValue={from?.embeddings?.maxBytes ?? EMBEDDED_BYTES.max}
              required
            />
          </Field>
        </>
      )}
    </>
  );
}

export const readClassifier = (values: FormValues): NewMethod => ({
  kind: "classifier",
  teacher: values.text("teacher") || undefined,
  embeddings: values.checked("embeds")
    ? { endpoint: values.raw("endpoint"), model: values.raw("model"), maxBytes: values.number("maxBytes") }
    : undefined,
});
