import type { CaseField, ImportFormat } from "@/lib/schemas/import";

export const FORMAT_NAMES: Record<ImportFormat, string> = {
  table: "Table",
  promptfoo: "promptfoo results",
  inspect: "Inspect AI log",
  deepeval: "DeepEval test run",
  "label-studio": "Label Studio export",
  langfuse: "Langfuse export",
};

export const FIELD_NAMES: Record<CaseField, { label: string; hint: string }> = {
  input: { label: "Input", hint: "What the system was asked" },
  output: { label: "Output", hint: "What it answered" },
  reference: { label: "Reference", hint: "A known good answer" },
  class: { label: "Class", hint: "Judges are also measured for each" },
  id: { label: "Id", hint: "Lets a later file add verdicts or labels" },
  evidence: { label: "Evidence", hint: "Retrieved context: a text or a list" },
  group: { label: "Group", hint: "Related cases, such as one conversation" },
  occurredAt: { label: "Time", hint: "When it happened, for drift" },
  worker: { label: "Worker", hint: "The model or prompt that answered" },
  scope: { label: "Scope", hint: "A part with its own autonomy" },
  scenario: { label: "Scenario", hint: "For a release suite" },
  trial: { label: "Trial", hint: "Which run of that scenario" },
};

export const optionsOf = (names: Record<string, string>) =>
  Object.entries(names).map(([value, label]) => ({ value, label }));
