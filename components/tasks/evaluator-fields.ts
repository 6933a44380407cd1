import type { Evaluator } from "@/lib/schemas/declaration";

// The values of a declaration's fields, in the words of the screen.

export const TARGETS: Record<Evaluator["target"], string> = {
  input: "The input",
  process: "The steps taken",
  output: "The output",
  outcome: "What came of it",
};

export const BASES: Record<Evaluator["evaluation_basis"]["kind"], string> = {
  invariant: "A fixed rule",
  reference_label: "Known answers",
  rubric: "A rubric",
  human_gold: "People's gold",
  downstream_result: "A later result",
};

export const EPISTEMIC_STATUSES: Record<Evaluator["epistemic_status"], string> = {
  proxy: "Stands in for the truth",
  ground_truth: "Is the truth",
};

export const optionsOf = (words: Record<string, string>) =>
  Object.entries(words).map(([value, label]) => ({ value, label }));
