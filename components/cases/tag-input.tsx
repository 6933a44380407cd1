"use client";

import { useId, type ComponentProps } from "react";
import { Input, Select, Field, Suggestions } from "@/components/ui/field";
import { labelledProperties } from "@/lib/queries/case-filters";
import { useApiQuery } from "@/lib/queries/hooks";
import type { TaskDetail } from "@/lib/schemas/task";

/** An input that offers the tags in use, so that one failure mode keeps one name. */
export function TagInput({ task, property, ...props }: { task: string; property?: string } & ComponentProps<"input">) {
  const id = useId();
  const { data } = useApiQuery("GET /tasks/{task}/tags", { task, property });
  return (
    <>
      <Input list={id} autoComplete="off" autoCapitalize="none" {...props} />
      <Suggestions id={id} values={data?.tags.map(({ tag }) => tag) ?? []} />
    </>
  );
}

type ChoiceProps = { task: TaskDetail; value: string | undefined; onChange: (property: string) => void };

/** Asks which property is meant, where people label more than one. */
export function PropertyChoice({ task, value, onChange }: ChoiceProps) {
  const properties = labelledProperties(task);
  return (
    properties.length > 1 && (
      <Field label="Property">
        <Select options={properties} value={value} onChange={({ target }) => onChange(target.value)} />
      </Field>
    )
  );
}
