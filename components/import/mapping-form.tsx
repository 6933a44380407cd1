"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Field, Input, Suggestions } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { plural } from "@/lib/common/format";
import { FACT_PREFIX } from "@/lib/importers/columns";
import { useApiMutation, useApiQuery } from "@/lib/queries/hooks";
import { useTasks } from "@/lib/queries/task";
import {
  mappingFaults,
  type ImportPreview,
  type ImportProblem,
  type ImportQuestion,
  type Mapping,
} from "@/lib/schemas/import";
import { CaseColumns } from "./case-columns";
import { JudgeColumns } from "./judge-columns";
import { LabelColumns } from "./label-columns";
import { PreviewTable } from "./preview-table";
import { QUESTION_ID, Questions } from "./questions";
import { SelectionQuestion } from "./selection-question";
import type { ChosenFiles } from "./choose-files";
import { sendFile } from "./send-file";
import { TestSetChoice } from "./test-set-choice";

interface MappingFormProps {
  file: ChosenFiles;
  preview: ImportPreview;
  mapping: Mapping;
  problems: ImportProblem[];
  onChange: (changes: Partial<Mapping>) => void;
  questions: ImportQuestion[];
  onAnswer: (answer: ImportQuestion["answers"][number]) => void;
  onBack?: () => void;
  onStarted: (id: string) => void;
}

export function MappingForm(props: MappingFormProps) {
  const { file, preview, mapping, problems, questions, onChange, onStarted } = props;
  const taskExists = useTasks().data?.some(({ task }) => task === mapping.task) ?? false;
  const [sent, setSent] = useState(0);
  const [tried, setTried] = useState(false);
  const start = useApiMutation(() => sendFile(file, mapping, setSent), {
    invalidate: false,
    onSuccess: ({ id }) => onStarted(id),
  });
  const [fault] = mappingFaults(mapping);
  const unanswered = fault?.path[0] === "selection";
  const obstacle = questions.length
    ? `Answer the ${questions.length > 1 ? "questions" : "question"} above first.`
    : unanswered
      ? UNANSWERED
      : fault?.message;

  function submit() {
    setTried(true);
    if (!obstacle && !start.isPending) start.mutate();
    if (!questions.length && !unanswered) return;
    const question = document.querySelector<HTMLElement>(
      questions.length ? `#${QUESTION_ID}` : "input[name=selection]",
    );
    question?.focus({ preventScroll: true });
    question?.scrollIntoView({ block: "center", behavior: "smooth" });
  }

  const columns = preview.columns.filter(({ name }) => !name.startsWith(FACT_PREFIX));
  const section = { columns, rows: preview.rows, mapping, problems, onChange };
  return (
    <>
      <Questions {...section} questions={questions} onAnswer={props.onAnswer} onBack={props.onBack} />
      <Form className="space-y-6" onSubmit={submit}>
        <PreviewTable preview={preview} mapping={mapping} />
        <SelectionQuestion mapping={mapping} onChange={onChange} />
        <CaseColumns {...section} />
        <JudgeColumns {...section} taskExists={taskExists} />
        <LabelColumns {...section} />
        <TestSetChoice mapping={mapping} onChange={onChange} taskExists={taskExists} />
        <Destination mapping={mapping} onChange={onChange} />
        <div className="bg-surface shadow-card sticky bottom-3 space-y-3 rounded-xl border p-3 sm:pl-5">
          <ErrorNotice error={start.error} />
          {tried && obstacle && <Notice tone="bad" role="alert" title={obstacle} />}
          <div className="flex items-center justify-between gap-4">
            {start.isPending ? (
              <Progress label="Uploading" value={sent} className="flex-1" />
            ) : (
              <p className="text-muted min-w-0 wrap-anywhere">
                {plural(mapping.verdicts?.length ?? 0, "judge")} and{" "}
                {plural(mapping.labels?.length ?? 0, "label column")}, into{" "}
                <span className="text-fg font-medium">{mapping.task}</span>
              </p>
            )}
            {/* An open question goes ahead of the browser's own check of the fields, so the button does not submit yet. */}
            <Button
              type={questions.length ? "button" : "submit"}
              onClick={questions.length ? submit : undefined}
              variant="primary"
              pending={start.isPending}
            >
              {preview.complete ? `Import ${plural(preview.rows, "row")}` : "Import the file"}
            </Button>
          </div>
        </div>
      </Form>
    </>
  );
}

const UNANSWERED = "Say how the labelled rows were chosen.";

function Destination({ mapping, onChange }: Pick<MappingFormProps, "mapping" | "onChange">) {
  const tasks = useTasks().data?.map(({ task }) => task) ?? [];
  const exists = tasks.includes(mapping.task);
  const task = useApiQuery("GET /tasks/{task}", exists ? { task: mapping.task } : null).data;
  const properties = [...new Set(task?.evaluators.map(({ property }) => property))];
  const propertyHint =
    task && !properties.includes(mapping.property)
      ? `New to this task, which has ${properties.join(", ")}. A judge is measured only against labels of its own property.`
      : "What the verdicts and labels are about, such as correctness or tone";
  return (
    <Card title="Where it goes">
      <div className="grid gap-4 sm:grid-cols-2">
        <Field
          label="Task"
          hint={
            exists ? "The file is added to this task." : "A new task. Use lower-case letters, digits and underscores."
          }
        >
          <Input
            required
            list="import-tasks"
            pattern="[a-z][a-z0-9_]*"
            maxLength={100}
            autoCapitalize="none"
            value={mapping.task}
            onChange={({ target }) => onChange({ task: target.value.toLowerCase().replace(/[\s-]/g, "_") })}
          />
        </Field>
        <Field label="Property" hint={propertyHint}>
          <Input
            required
            list="import-properties"
            maxLength={200}
            value={mapping.property}
            onChange={({ target }) => onChange({ property: target.value })}
          />
        </Field>
      </div>
      <Suggestions id="import-tasks" values={tasks} />
      <Suggestions id="import-properties" values={properties} />
    </Card>
  );
}
