"use client";

import { TECHNIQUES } from "@/components/evaluators/wording";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/choice";
import { Field, Input, Select } from "@/components/ui/field";
import { findColumn } from "@/lib/importers/guess/column-values";
import { withRole } from "@/lib/importers/guess/edit-mapping";
import type { MachineTechnique, VerdictColumn } from "@/lib/schemas/import";
import { ColumnSelect } from "./column-select";
import { JudgementRow } from "./judgement-row";
import type { SectionProps } from "./section";

const KINDS = (["llm_judge", "classifier", "deterministic"] as const).map((value) => ({
  value,
  label: TECHNIQUES[value],
}));

/** `taskExists` if the file goes into a task that may hold labels already. */
export function JudgeColumns({ onChange, taskExists, ...section }: SectionProps & { taskExists: boolean }) {
  const { columns, mapping } = section;
  const { verdicts = [] } = mapping;
  const free = columns.filter(({ name, source }) => source !== "person" && !verdicts.some((it) => it.column === name));

  function add(name: string | undefined) {
    const column = findColumn(columns, name);
    if (column) onChange(withRole(mapping, column, "judge"));
  }

  return (
    <Card
      flush
      title="Judges"
      description={
        verdicts.length
          ? "Columns in which a model or a check judged each output. Pass must mean that the output is good."
          : "No column looks like a judge's verdicts. Add one, or import the cases alone."
      }
      actions={
        <ColumnSelect aria-label="Add a judge" none="Add a judge…" className="w-48" columns={free} onChange={add} />
      }
    >
      {verdicts.length > 0 && (
        <div className="divide-y">
          {verdicts.map((spec, at) => {
            const edit = (changes: Partial<VerdictColumn>) =>
              onChange({ verdicts: verdicts.with(at, { ...spec, ...changes }) });
            const remove = () => onChange({ verdicts: verdicts.toSpliced(at, 1) });
            return (
              <JudgementRow
                key={`${spec.column} ${at}`}
                {...section}
                kind="judge"
                spec={spec}
                onEdit={edit}
                onRemove={remove}
                footer={
                  (taskExists || spec.unseen) &&
                  spec.technique !== "deterministic" && (
                    <Checkbox
                      label="This judge never saw the task's earlier labels"
                      hint="Nobody wrote or tuned it with them in view. They then count for it, and the ledger records your word."
                      checked={spec.unseen ?? false}
                      onChange={({ target }) => edit({ unseen: target.checked || undefined })}
                    />
                  )
                }
              >
                <Field label="Kind">
                  <Select
                    value={spec.technique}
                    options={KINDS}
                    onChange={({ target }) => edit({ technique: target.value as MachineTechnique })}
                  />
                </Field>
                <Field label="Name and version">
                  <Input
                    required
                    maxLength={200}
                    value={spec.version}
                    onChange={({ target }) => edit({ version: target.value })}
                  />
                </Field>
              </JudgementRow>
            );
          })}
        </div>
      )}
    </Card>
  );
}
