"use client";

import { useEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/common/format";
import { answerColumns, withSpec } from "@/lib/importers/guess/edit-mapping";
import { findColumn } from "@/lib/importers/guess/column-values";
import type { ImportQuestion } from "@/lib/schemas/import";
import type { SectionProps } from "./section";

interface QuestionsProps extends SectionProps {
  questions: ImportQuestion[];
  onAnswer: (answer: ImportQuestion["answers"][number]) => void;
  /** Set while there is an answer to take back. */
  onBack?: () => void;
}

export const QUESTION_ID = "import-question";

/** What the file does not say, asked one thing at a time with its own rows. */
export function Questions({ questions, onAnswer, onBack, ...section }: QuestionsProps) {
  // Moving a line may raise other questions, which must not take the place of the one being answered.
  const [held, setHeld] = useState<string>();
  const question = questions.find(({ id }) => id === held) ?? questions[0];
  const heading = useRef<HTMLParagraphElement>(null);
  const answered = Boolean(onBack);
  useEffect(() => {
    if (answered) heading.current?.focus({ preventScroll: true });
  }, [question?.id, answered]);

  const back = onBack && (
    <Button size="sm" variant="ghost" onClick={onBack}>
      Take back the last answer
    </Button>
  );
  if (!question) return back && <Notice tone="good" role="status" title="Every question is answered" action={back} />;
  return (
    <Card
      title={`${plural(questions.length, "question")} to answer`}
      description="The file does not say this, and a wrong guess would give wrong figures."
      actions={back}
    >
      <div key={question.id} role="group" aria-labelledby={QUESTION_ID} className="space-y-4">
        <p id={QUESTION_ID} ref={heading} tabIndex={-1} className="text-base font-medium wrap-anywhere outline-none">
          {question.message}
        </p>
        {question.kind === "line" && <Line {...section} column={question.column} onMove={() => setHeld(question.id)} />}
        <ExampleRows question={question} />
        <div className="flex flex-wrap gap-2">
          {question.answers.map((answer) => (
            <Button
              key={answer.label}
              className="h-auto! min-h-9 max-w-full py-1 whitespace-normal! wrap-anywhere"
              // The second click of a double click would land on the next question.
              onClick={({ detail }) => detail < 2 && onAnswer(answer)}
            >
              {answer.label}
            </Button>
          ))}
        </div>
      </div>
    </Card>
  );
}

function ExampleRows({ question: { rows, column, kind } }: { question: ImportQuestion }) {
  if (!rows.length) return null;
  return (
    <ul className="grid gap-3 sm:grid-cols-2">
      {rows.map(({ input, output, value }, at) => (
        <li key={at} className="bg-subtle/60 space-y-1 rounded-lg border p-3 wrap-anywhere">
          <p className="text-muted line-clamp-2">{input}</p>
          <p className="line-clamp-3">{output}</p>
          {kind !== "texts" && (
            <p className="text-muted text-xs">
              {column}: <span className="text-fg font-semibold">{value}</span>
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

function Line({ column, columns, mapping, onChange, onMove }: SectionProps & { column: string; onMove: () => void }) {
  const spec = answerColumns(mapping).find((it) => findColumn(columns, it.column)?.name === column)!;
  const line = spec.failAt === undefined ? "passAt" : "failAt";
  const [typed, setTyped] = useState<string>();
  return (
    <Field label={`Move the line for ${column}`} className="max-w-64">
      <Input
        type="number"
        step="any"
        value={typed ?? spec[line]}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          setTyped(target.value);
          onMove();
          if (target.value !== "") onChange(withSpec(mapping, spec, { [line]: Number(target.value) }));
        }}
      />
    </Field>
  );
}
