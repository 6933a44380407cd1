"use client";

import { RadioCards } from "@/components/ui/choice";
import { Field, Input, Select } from "@/components/ui/field";
import { evaluatorOptions } from "@/lib/common/evaluator-name";
import { machineEvaluators } from "@/lib/queries/case-filters";
import type { TaskDetail } from "@/lib/schemas/task";
import type { Draft } from "./draft";

type Props = { task: TaskDetail; draft: Draft; change: (changes: Partial<Draft>) => void };

/** Random, or stratified on one judge or two. */
export function StrategyFields({ task, draft: { by, properties, failPercent }, change }: Props) {
  const likely = machineEvaluators(task).toSorted(
    (a, b) => Number(properties.includes(b.property)) - Number(properties.includes(a.property)),
  );
  const judges = likely.map(({ key }) => key);
  const options = [
    { value: "0", label: "At random", description: "Serves every judge alike." },
    { value: "1", label: "On one judge", description: "More from its fails, for when failures are rare." },
    { value: "2", label: "On two judges", description: "Mostly where they differ, to tell which is better." },
  ];
  return (
    <>
      <RadioCards
        label="How to choose them"
        className="sm:grid-cols-3"
        options={options.map((option) => ({ ...option, disabled: judges.length < Number(option.value) }))}
        value={String(by.length)}
        onChange={(count) => change({ by: [...new Set([...by, ...judges])].slice(0, Number(count)) })}
      />
      {by.length > 0 && (
        <div className="grid gap-4 sm:grid-cols-2">
          {by.map((key, index) => (
            <Field key={index} label={index ? "Second judge" : "Judge"}>
              <Select
                value={key}
                options={evaluatorOptions(judges.filter((other) => other === key || !by.includes(other)))}
                onChange={({ target }) => change({ by: by.with(index, target.value) })}
              />
            </Field>
          ))}
          {by.length === 1 && (
            <Field label="Share from its fails, in %">
              <Input
                type="number"
                required
                min={5}
                max={95}
                value={failPercent}
                onChange={({ target }) => change({ failPercent: target.value })}
              />
            </Field>
          )}
        </div>
      )}
    </>
  );
}
