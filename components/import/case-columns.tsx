"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import type { CaseField } from "@/lib/schemas/import";
import { ColumnSelect } from "./column-select";
import { FIELD_NAMES } from "./names";
import type { SectionProps } from "./section";

const FIELDS = Object.keys(FIELD_NAMES) as CaseField[];
const EVERYDAY = FIELDS.slice(0, 5);

export function CaseColumns({ columns, mapping, onChange }: SectionProps) {
  const [all, setAll] = useState(false);
  const cells = columns.filter(({ source }) => source === "cell");
  const settled = mapping.format !== "table" && mapping.format !== "label-studio";
  const shown = FIELDS.filter(
    (field) => all || mapping[field] || (settled ? field === "class" : EVERYDAY.includes(field)),
  );
  const description = settled
    ? "The file itself says what each case's id, input and output are."
    : mapping.id && !mapping.input && !mapping.output
      ? "With no input or output, each row adds to the case of that id, which the task must hold already."
      : "Each row becomes one case.";
  const none = (field: CaseField) =>
    settled && !["class", "scope"].includes(field) ? "As in the file" : field === "id" ? "Made from the text" : "None";
  return (
    <Card
      title="Cases"
      description={description}
      actions={
        <Button variant="ghost" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Fewer fields" : "More fields"}
        </Button>
      }
    >
      <div className="grid gap-4 sm:grid-cols-2 lg:grid-cols-5">
        {shown.map((field) => (
          <Field key={field} {...FIELD_NAMES[field]}>
            <ColumnSelect
              columns={cells}
              none={none(field)}
              value={mapping[field]}
              onChange={(column) => onChange({ [field]: column })}
            />
          </Field>
        ))}
      </div>
    </Card>
  );
}
