"use client";

import clsx from "clsx";
import { ArrowUp, SkipForward } from "lucide-react";
import { useEffect, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { CaseContent } from "@/components/case-content/case-content";
import { Badge, SimulatedBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useKeys } from "@/components/ui/use-keys";
import { VerdictBadge } from "@/components/ui/verdict-badge";
import { humanize } from "@/lib/common/format";
import type { GivenLabel, AssignedCase } from "@/lib/schemas/review";
import { AnswerButtons } from "./answer-buttons";
import { swallowDoubleTap } from "./double-tap";
import { answerOf, finished, questionsOf, withAnswer, type Answer } from "./draft";
import { MarkFields, MarkSelection } from "./mark-fields";
import { NoteFields } from "./note-fields";
import { RubricView } from "./rubric-view";
import { useJumps } from "./use-jumps";

/** No one reads a case this fast: an answer so soon after it appears is the second half of a double press. */
const SETTLE_MS = 250;

interface LabelFormProps {
  assigned: AssignedCase;
  /** What the person said before, when they come back to a case. */
  labels?: GivenLabel[];
  onSave: (labels: GivenLabel[]) => void;
  onSkip?: () => void;
  /** Wait for Save, where otherwise the last answer saves. */
  confirm?: boolean;
  actions?: ReactNode;
}

/** One case beside its rubrics, with the answers to the current question in a bar that stays in reach. */
export function LabelForm({ assigned, labels: earlier, onSave, onSkip, confirm, actions }: LabelFormProps) {
  const { assignment, task, properties } = assigned;
  const [labels, setLabels] = useState(() =>
    properties.map(({ property }): GivenLabel => earlier?.find((it) => it.property === property) ?? { property }),
  );
  const [at, setAt] = useState(0);
  const [ready, setReady] = useState(false);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    const timer = setTimeout(() => setReady(true), SETTLE_MS);
    return () => {
      clearTimeout(timer);
      setReady(false);
    };
  }, []);
  const rubrics = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // Only the rubrics' own column moves, so that the reader keeps their place in the case.
    const column = rubrics.current!;
    if (at > 0)
      column.scrollTop = column.querySelector<HTMLElement>("[aria-current=true]")!.offsetTop - column.clientHeight / 2;
  }, [at]);

  const questions = properties.flatMap((it, index) => questionsOf(it).map((question) => ({ ...question, index })));
  const current = questions[at]!;
  const last = questions.length - 1;
  const firstOpen = (given: GivenLabel[]) => questions.findIndex((it) => answerOf(it, given[it.index]!) === undefined);
  const save = (given: GivenLabel[]) => onSave(given.map((label, index) => finished(properties[index]!.rubric, label)));
  const complete = firstOpen(labels) === -1;
  const change = (index: number, changes: Partial<GivenLabel>) =>
    setLabels((now) => now.with(index, { ...now[index]!, ...changes }));

  const page = useRef<HTMLElement>(null);
  const jumps = useJumps(rubrics, current.index);
  const allMarks = useMemo(() => labels.flatMap(({ marks }) => marks ?? []), [labels]);
  const marking = (index: number) => ({
    marks: labels[index]!.marks ?? [],
    onChange: (marks: GivenLabel["marks"]) => change(index, { marks }),
  });

  function answer(value: Answer) {
    // An answer that waits for Save harms nothing, and ignoring it would save the old one.
    if (!ready && !confirm) return;
    const given = labels.with(current.index, withAnswer(current, labels[current.index]!, value));
    setLabels(given);
    if (at < last) setAt(at + 1);
    else if (firstOpen(given) !== -1) setAt(firstOpen(given));
    else if (!confirm) save(given);
  }
  const skip = () => ready && onSkip?.();
  useKeys({
    s: skip,
    j: () => setAt(Math.min(at + 1, last)),
    k: () => setAt(Math.max(at - 1, 0)),
    enter: complete && (() => save(labels)),
  });

  return (
    <article
      ref={page}
      aria-label={`Case ${assigned.case.id}`}
      data-ready={ready}
      onClickCapture={swallowDoubleTap}
      className="flex flex-1 flex-col gap-3"
    >
      <p className="text-muted flex flex-wrap items-center gap-2 text-xs wrap-anywhere">
        <span className="text-fg font-medium">{task}</span>
        <span className="font-mono">{assigned.case.id}</span>
        {assigned.case.class && <Badge>{assigned.case.class}</Badge>}
        {assigned.simulated && <SimulatedBadge />}
      </p>
      <div className="grid flex-1 content-start items-start gap-3 max-lg:pb-10 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <CaseContent content={assigned.case} marks={allMarks} />
        <div
          ref={rubrics}
          tabIndex={-1}
          className="min-w-0 space-y-3 outline-none lg:sticky lg:top-3 lg:max-h-[calc(100dvh-13.5rem)] lg:overflow-y-auto"
        >
          {properties.map(({ property, rubric }, index) => (
            <Card key={property} title={humanize(property)} aria-label={humanize(property)}>
              <div className="-mt-2 space-y-3">
                <RubricView {...{ assignment, rubric }} />
                {last > 0 && (
                  <div className="-mx-2">
                    {questions.map((question, place) => {
                      if (question.index !== index) return null;
                      const given = answerOf(question, labels[index]!);
                      return (
                        <button
                          key={place}
                          type="button"
                          aria-current={place === at}
                          onClick={() => setAt(place)}
                          className={clsx(
                            "flex w-full items-start justify-between gap-2 rounded-md border px-2 py-1.5 text-left wrap-anywhere",
                            place === at ? "border-accent bg-accent-soft" : "hover:bg-subtle border-transparent",
                          )}
                        >
                          {question.text}
                          {typeof given === "number" ? (
                            <Badge>{given}</Badge>
                          ) : (
                            given && <VerdictBadge verdict={given} />
                          )}
                        </button>
                      );
                    })}
                  </div>
                )}
                <NoteFields
                  task={task}
                  label={labels[index]!}
                  active={index === current.index}
                  onChange={(changes) => change(index, changes)}
                />
                <MarkFields page={page} {...marking(index)} active={index === current.index} />
              </div>
            </Card>
          ))}
        </div>
      </div>
      <div className="bg-surface shadow-float sticky bottom-2 z-10 flex flex-wrap items-center gap-2 rounded-xl border p-2.5 max-sm:bottom-0 max-sm:-mx-4 max-sm:-mb-5 max-sm:gap-y-1 max-sm:rounded-none max-sm:border-x-0 max-sm:pb-1 max-sm:[&_kbd]:hidden">
        <div className="absolute right-2.5 bottom-full mb-2 flex gap-2">
          <MarkSelection page={page} {...marking(current.index)} />
          {jumps.back && (
            <Button icon={ArrowUp} className="lg:hidden" onClick={jumps.back}>
              Back to the case
            </Button>
          )}
        </div>
        {(last > 0 || current.kind === "score") && (
          <p aria-live="polite" className="line-clamp-3 w-full px-0.5 wrap-anywhere">
            <span className="font-semibold">{humanize(current.property)}:</span> {current.text}
            {last > 0 && (
              <span className="text-muted tabular-nums">
                {" "}
                ({at + 1} of {last + 1})
              </span>
            )}
          </p>
        )}
        <AnswerButtons question={current} chosen={answerOf(current, labels[current.index]!)} onAnswer={answer} />
        <div className="flex flex-1 justify-end gap-1 max-sm:gap-0 max-sm:*:px-2">
          <Button variant="ghost" className="lg:hidden" onClick={jumps.toRubric}>
            Rubric
          </Button>
          <Button variant="ghost" className="mr-auto lg:hidden" onClick={jumps.toReason}>
            Reason
          </Button>
          {actions}
          {onSkip && (
            <Button variant="ghost" icon={SkipForward} shortcut="S" onClick={skip}>
              Skip
            </Button>
          )}
          {complete && (
            <Button variant="primary" shortcut="Enter" onClick={() => save(labels)}>
              Save
            </Button>
          )}
        </div>
      </div>
    </article>
  );
}
