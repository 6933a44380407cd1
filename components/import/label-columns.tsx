"use client";

import { Card } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { findColumn } from "@/lib/importers/guess/column-values";
import { withRole } from "@/lib/importers/guess/edit-mapping";
import type { LabelColumn } from "@/lib/schemas/import";
import { ColumnSelect } from "./column-select";
import { JudgementRow } from "./judgement-row";
import type { SectionProps } from "./section";

export function LabelColumns({ onChange, ...section }: SectionProps) {
  const { columns, mapping } = section;
  const { labels = [] } = mapping;
  const free = columns.filter(({ name, source }) => source !== "machine" && !labels.some((it) => it.column === name));

  function add(name: string | undefined) {
    const column = findColumn(columns, name);
    if (column) onChange(withRole(mapping, column, "label"));
  }

  return (
    <Card
      flush
      title="Human labels"
      description={
        labels.length
          ? "What people decided. Give the final label, or one column for each person: where they differ, the case is disputed."
          : "No column looks like people's labels. Add one, or label a sample here after the import."
      }
      actions={
        <ColumnSelect
          aria-label="Add a label column"
          none="Add a column…"
          className="w-48"
          columns={free}
          onChange={add}
        />
      }
    >
      {labels.length > 0 && (
        <div className="divide-y">
          {labels.map((spec, at) => {
            const edit = (changes: Partial<LabelColumn>) =>
              onChange({ labels: labels.with(at, { ...spec, ...changes }) });
            const remove = () => onChange({ labels: labels.toSpliced(at, 1) });
            return (
              <JudgementRow
                key={`${spec.column} ${at}`}
                {...section}
                kind="label"
                spec={spec}
                onEdit={edit}
                onRemove={remove}
              >
                {mapping.format === "table" && (
                  <Field label="Who gave it">
                    <ColumnSelect
                      columns={columns}
                      none="One person or team"
                      value={spec.rater}
                      onChange={(rater) => edit({ rater })}
                    />
                  </Field>
                )}
                <Field label="Failure modes">
                  <ColumnSelect columns={columns} value={spec.tags} onChange={(tags) => edit({ tags })} />
                </Field>
                {(labels.length > 1 || spec.property) && (
                  <Field label="Property">
                    <Input
                      maxLength={200}
                      placeholder={mapping.property}
                      value={spec.property ?? ""}
                      onChange={({ target }) => edit({ property: target.value || undefined })}
                    />
                  </Field>
                )}
              </JudgementRow>
            );
          })}
        </div>
      )}
    </Card>
  );
}
