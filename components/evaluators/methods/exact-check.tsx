import { Code } from "@/components/ui/code";
import type { CheckMethod } from "@/lib/schemas/method";
import { CheckFields, CHECKS, readCheck } from "./check-fields";
import { CheckPreview } from "./check-preview";
import type { MethodScreen } from "./method-screen";

function checkItems({ kind, evidenceRef, field, ...settings }: CheckMethod) {
  return [
    { term: "Check", value: `${CHECKS[kind].label}. ${CHECKS[kind].description}` },
    { term: "Reads", value: evidenceRef ? <Code>{evidenceRef}</Code> : "The output" },
    { term: "Field", value: field && <Code>{field}</Code> },
    { term: "Text", value: "value" in settings && <Code>{settings.value}</Code> },
    {
      term: "forbid" in settings && settings.forbid ? "Must not match" : "Must match",
      value: "pattern" in settings && <Code>{settings.pattern}</Code>,
    },
    { term: "At least", value: "min" in settings && settings.min },
    { term: "At most", value: "max" in settings && settings.max },
    { term: "Letter case", value: "ignoreCase" in settings && settings.ignoreCase && "Ignored" },
  ];
}

function longText(method: CheckMethod) {
  const text =
    ("values" in method && method.values.join("\n")) || ("schema" in method && JSON.stringify(method.schema, null, 2));
  return text ? { label: CHECKS[method.kind].label, text } : undefined;
}

export const exactCheck: MethodScreen<CheckMethod> = {
  needsGold: false,
  registration: "It checks new cases from now on.",
  name: ({ kind }) => CHECKS[kind].label,
  details: checkItems,
  longText,
  Cards: CheckPreview,
  lanes: [
    {
      value: "check",
      label: "Yes, code can decide",
      description: "A format, a limit, a phrase, a known answer. An exact check costs nothing and needs no labels.",
    },
    {
      value: "outcome",
      label: "Yes, the outcome shows it",
      description: "The tests passed, the refund is booked. An exact check reads that from the case's evidence.",
      target: "outcome",
    },
  ],
  asksTarget: false,
  Fields: CheckFields,
  read: readCheck,
};
