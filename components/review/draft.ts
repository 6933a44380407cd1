import { impliedVerdict, isUnscored } from "@/lib/rules/review";
import type { GivenLabel, AssignedCase, ReviewVerdict } from "@/lib/schemas/review";
import type { Rubric } from "@/lib/schemas/rubric";

/** One thing that a person answers with one key. */
export type Question = { property: string; text: string } & (
  { kind: "verdict" } | { kind: "criterion"; id: string } | { kind: "score"; scale: NonNullable<Rubric["scale"]> }
);
export type Answer = ReviewVerdict | number;

/** A verdict is asked for only where neither a score nor the required criteria give it. */
export function questionsOf({ property, rubric }: AssignedCase["properties"][number]): Question[] {
  const asked = rubric?.labelCriteria ? rubric.criteria : [];
  const criteria = asked.map(({ id, text, required }): Question => ({
    property,
    kind: "criterion",
    id,
    text: required ? text : `${text} (does not fail the case)`,
  }));
  if (rubric?.scale) {
    const { min, max, passAt } = rubric.scale;
    const text = `Score from ${min} to ${max}; ${passAt} and above passes`;
    return [...criteria, { property, kind: "score", scale: rubric.scale, text }];
  }
  return asked.some((it) => it.required)
    ? criteria
    : [...criteria, { property, kind: "verdict", text: "Your verdict" }];
}

export function answerOf(question: Question, label: GivenLabel): Answer | undefined {
  if (question.kind === "criterion") return new Map(Object.entries(label.criteria ?? {})).get(question.id);
  return (question.kind === "score" ? label.score : null) ?? label.verdict ?? undefined;
}

export function withAnswer(question: Question, label: GivenLabel, answer: Answer): GivenLabel {
  if (typeof answer === "number") return { ...label, score: answer };
  if (question.kind === "criterion") return { ...label, criteria: { ...label.criteria, [question.id]: answer } };
  return { ...label, verdict: answer, score: null };
}

/** The label to send. With no score where one was asked for, only a failed criterion settles the verdict. */
export function finished(rubric: Rubric | null, label: GivenLabel): GivenLabel {
  const verdict = isUnscored(rubric, label) ? label.verdict : (impliedVerdict(rubric, label) ?? label.verdict);
  return { ...label, verdict, rubricVersion: rubric?.version ?? null };
}
