import { evaluatorName } from "@/lib/common/evaluator-name";
import { taskPath, withQuery, type Query } from "@/lib/common/paths";
import type { Alert } from "@/lib/schemas/alert";

/** What a monitor found. While it goes on being found, it is one open alert. */
export type Finding = Pick<Alert, "kind" | "severity" | "evaluator" | "class" | "title" | "message" | "nextStep"> & {
  /** Tells apart findings of one kind, evaluator and class. */
  subject?: string;
  /** The problem that it belongs to, if its kind and evaluator do not say. */
  cause?: string;
};

export const findingKey = (it: Finding) => JSON.stringify([it.kind, it.evaluator, it.class, it.subject ?? null]);

export const stepTo = (label: string, task: string, page: string, query?: Query) => ({
  label,
  href: withQuery(taskPath(task, ...page.split("/")), query),
});

/** The form that draws a sample, stratified on this judge so that its rare failures get labels. */
export const drawStep = (label: string, task: string, judge: { key: string; property: string }, query?: Query) =>
  stepTo(label, task, "samples", { draw: 1, property: judge.property, by: judge.key, size: 200, ...query });

export const importStep = (task: string) => ({ label: "Bring in more cases", href: withQuery("/import", { task }) });

export const inClass = (name: string | null) => (name === null ? "" : ` in the class “${name}”`);

/** An evaluator's name at the start of a title. Without "The", "No overpayment check is failing" says the opposite. */
export const titleName = (key: string) => `${key.includes(":deterministic:") ? "The " : ""}${evaluatorName(key)}`;
