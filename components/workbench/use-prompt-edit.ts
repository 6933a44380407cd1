import { useMemo, useState } from "react";
import type { Subject } from "@/components/evaluators/methods/subject";
import type { JudgeMethod } from "@/lib/schemas/method";

export type Example = NonNullable<JudgeMethod["examples"]>[number];
export type PromptEdit = ReturnType<typeof usePromptEdit>;

/** A judge as it stands in the workbench: its saved method, with the changes that have not been saved yet. */
export function usePromptEdit({ task, runnable }: Subject, saved: JudgeMethod) {
  const [prompt, setPrompt] = useState(saved.prompt);
  const [examples, setExamples] = useState(saved.examples ?? []);
  const method = useMemo(
    // With no version named, the rubric is the one in force, which is the only one that can be registered.
    () => ({
      ...saved,
      prompt,
      examples: examples.length ? examples : undefined,
      rubric: saved.rubric && { ref: saved.rubric.ref },
    }),
    [saved, prompt, examples],
  );
  return {
    prompt,
    setPrompt,
    examples,
    method,
    changed: prompt.trim() !== saved.prompt || JSON.stringify(examples) !== JSON.stringify(saved.examples ?? []),
    addExample: (example: Example) => setExamples((all) => [...all.filter((it) => it.case !== example.case), example]),
    removeExample: (id: string) => setExamples((all) => all.filter((it) => it.case !== id)),
    reset() {
      setPrompt(saved.prompt);
      setExamples(saved.examples ?? []);
    },
    /** What the routes that try a prompt take. */
    onCase: (id: string) => ({ task: task.task, property: runnable.identity.property, method, case: id }),
  };
}
