"use client";

import { Card } from "@/components/ui/card";
import { RadioCards } from "@/components/ui/choice";
import type { SectionProps } from "./section";

const SELECTIONS = [
  {
    value: "random",
    label: "All of them, or at random",
    description:
      "No one looked at an output or a verdict to decide what to label. The labels measure your judges at once.",
  },
  {
    value: "handpicked",
    label: "Hand-picked, or I don't know",
    description:
      "Such as complaints or odd cases. These would bend the rates, so each counts only once a random sample draws its case.",
  },
] as const;

/** The one thing that no file can tell. */
export function SelectionQuestion({ mapping, onChange }: Pick<SectionProps, "mapping" | "onChange">) {
  if (!mapping.labels?.length) return null;
  return (
    <Card>
      <RadioCards
        name="selection"
        label="How were the labelled rows chosen?"
        className="sm:grid-cols-2"
        options={SELECTIONS}
        value={mapping.selection}
        onChange={(selection) => onChange({ selection })}
      />
    </Card>
  );
}
