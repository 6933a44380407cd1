import { Check, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useKeys } from "@/components/ui/use-keys";
import type { Answer, Question } from "./draft";

interface Props {
  question: Question;
  chosen: Answer | undefined;
  onAnswer: (answer: Answer) => void;
}

const CHOSEN = "aria-pressed:ring-2 aria-pressed:ring-current";

/** Unlike `autoFocus`, this waits until a case that was drawn ahead is shown. */
const focus = (input: HTMLInputElement | null) => input?.focus();

function onScoreKey(event: KeyboardEvent<HTMLInputElement>) {
  if (event.key === "Escape") event.currentTarget.blur();
  // A number field would take it for an exponent.
  if (event.key.toLowerCase() === "e" && !event.ctrlKey && !event.metaKey) event.preventDefault();
}

/** The answers to one question, each on its key. */
export function AnswerButtons({ question, chosen, onAnswer }: Props) {
  const scale = question.kind === "score" ? question.scale : null;
  // Ten sits on the 0 key, as on the keyboard. A scale that needs more keys is typed.
  const fits = scale && scale.min >= 0 && scale.max <= 10 && scale.max - scale.min < 10;
  const scores = fits ? Array.from({ length: scale.max - scale.min + 1 }, (_, at) => scale.min + at) : [];
  useKeys({
    p: !scale && (() => onAnswer("pass")),
    f: !scale && (() => onAnswer("fail")),
    c: () => onAnswer("cannot-judge"),
    ...Object.fromEntries(scores.map((score) => [score % 10, () => onAnswer(score)])),
  });
  const giving = (answer: Answer) => ({
    size: "lg" as const,
    "aria-pressed": chosen === answer,
    className: `${CHOSEN} max-sm:grow max-sm:px-2`,
    onClick: () => onAnswer(answer),
  });

  return (
    <div role="group" aria-label="Answer" className="flex flex-wrap gap-2 max-sm:w-full max-sm:gap-1.5">
      {!scale && (
        <>
          <Button variant="good" icon={Check} shortcut="P" {...giving("pass")}>
            Pass
          </Button>
          <Button variant="bad" icon={X} shortcut="F" {...giving("fail")}>
            Fail
          </Button>
        </>
      )}
      {scale &&
        scores.map((score) => (
          <Button key={score} variant={score >= scale.passAt ? "good" : "bad"} {...giving(score)}>
            {score}
          </Button>
        ))}
      {scale && !fits && (
        <Form
          key={question.property}
          className="flex gap-2 space-y-0!"
          onSubmit={(values) => onAnswer(values.number("score")!)}
        >
          <Input
            name="score"
            aria-label="Score"
            type="number"
            step="any"
            required
            data-letters-are-keys
            ref={focus}
            min={scale.min}
            max={scale.max}
            defaultValue={typeof chosen === "number" ? chosen : undefined}
            onKeyDown={onScoreKey}
            className="h-11! w-24"
          />
          <Button type="submit" variant="primary" size="lg" shortcut="Enter">
            Score
          </Button>
        </Form>
      )}
      <Button shortcut="C" {...giving("cannot-judge")}>
        Cannot judge
      </Button>
    </div>
  );
}
