import { formatPercent } from "@/lib/common/format";
import type { Evaluator } from "@/lib/schemas/declaration";
import type { CheckMethod, Method } from "@/lib/schemas/method";
import type { RunnableView } from "@/lib/schemas/runnable";

export const TECHNIQUES: Record<Evaluator["technique"], string> = {
  deterministic: "Exact check",
  classifier: "Classifier",
  llm_judge: "LLM judge",
  human: "People",
};

export const CHECKS: Record<CheckMethod["kind"], { label: string; description: string }> = {
  equals: { label: "Equals", description: "It is exactly some text, or the case's reference." },
  contains: { label: "Contains", description: "It holds some text, or the case's reference." },
  regex: { label: "Regular expression", description: "It matches a pattern, or must not." },
  "json-schema": { label: "JSON Schema", description: "It is JSON of a given shape." },
  bounds: { label: "Numeric bounds", description: "It is a number in a range." },
  "allow-list": { label: "Allow list", description: "It, or each item of it, is one of some values." },
  "deny-list": { label: "Deny list", description: "It holds none of some phrases." },
};

export const methodName = (method: Method) =>
  method.kind === "judge" ? `${method.model} at ${method.endpoint}` : CHECKS[method.kind].label;

const WHEN = { blocking: "as they arrive", async: "within a minute", offline: "once a day" };

/** When a registered evaluator judges new cases. */
export function scheduleWords({ paused, placement, gates, share }: RunnableView) {
  if (paused || !placement) return "Paused";
  if (!gates && share === 0) return "Only sampled cases";
  return `${gates || share === 1 ? "All" : `${formatPercent(share)} of`} new cases, ${WHEN[placement]}`;
}
