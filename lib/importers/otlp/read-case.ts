import { caseIdSchema, nameSchema } from "@/lib/schemas/common";
import { parseInput } from "@/lib/schemas/faults";
import { newCaseSchema, type NewCase } from "@/lib/schemas/ingest";
import { asText, FileFault } from "../row";
import { attributesLike, type Call, type Dialect } from "./call";
import { genAi } from "./gen-ai";
import { openInference } from "./open-inference";
import { pydanticAi } from "./pydantic-ai";
import { vercelAi } from "./vercel-ai";
import { plain, saysNothing, withoutReasoning } from "./messages";
import type { Observation } from "./records";

/** `aliases` are the other names by which an evaluation may refer to it. */
export type TracedCase = { item: number; case: NewCase; aliases: string[] };

/** A span may carry the attributes of several, so the most particular comes first. */
const DIALECTS: Dialect[] = [vercelAi, pydanticAi, openInference, genAi];
const METADATA = /^gen_ai\.(operation|provider|request|response|usage|conversation|agent)\.|^gen_ai\.system$/;

/** A `touchstone.…` attribute. The Vercel AI SDK puts a prefix before those that its caller gives. */
export const ownAttribute = ({ attributes }: Observation, name: string) =>
  attributes[`touchstone.${name}`] ?? attributes[`ai.telemetry.metadata.touchstone.${name}`] ?? undefined;

/** A `touchstone.…` setting, from the span or event itself or else from its resource. */
export const settingOf = (seen: Observation, name: string) =>
  ownAttribute(seen, name) ?? seen.resource[`touchstone.${name}`] ?? undefined;

/** Those of these values that could be a case's id, once each. */
export const usableIds = (values: unknown[]) => [
  ...new Set(values.flatMap((value) => caseIdSchema.safeParse(value).data ?? [])),
];

/** The call that a span or an event describes, or null if it is about something else. */
export function readCall(seen: Observation): Call | null {
  for (const dialect of DIALECTS) {
    const call = dialect(seen);
    if (call === undefined) continue;
    if (call === null) return null;
    // A stream that breaks before its first word leaves an empty output, which no one was given as an answer.
    const output = seen.failed && saysNothing(call.output) ? null : call.output;
    return { ...call, output, responseId: seen.attributes["gen_ai.response.id"] ?? call.responseId };
  }
  return null;
}

/** The case of a call whose input and output were recorded. */
export function toCase(seen: Observation, call: Call): TracedCase {
  const { attributes, item, span, at, latencyMs } = seen;
  const names = [ownAttribute(seen, "case_id"), span, call.responseId];
  const id = names.find((name) => name != null);
  if (id === undefined) throw new FileFault("It has neither a valid trace and span id nor a gen_ai.response.id.");
  const model = attributes["gen_ai.response.model"] ?? attributes["gen_ai.request.model"] ?? call.model;
  const conversation = nameSchema.safeParse(attributes["gen_ai.conversation.id"] ?? attributes["session.id"]).data;
  const answer = withoutReasoning(call.output);
  const given = {
    id,
    input: plain(call.input),
    // A model that spent all its tokens on reasoning has answered with nothing.
    output: answer !== call.output && Array.isArray(answer) && !answer.length ? "" : plain(answer),
    reference: ownAttribute(seen, "reference"),
    class: asText(settingOf(seen, "class")),
    group: asText(ownAttribute(seen, "group")) ?? conversation,
    scope: asText(settingOf(seen, "scope")),
    worker: asText(settingOf(seen, "worker") ?? model ?? attributes["gen_ai.agent.name"]),
    scenario: asText(ownAttribute(seen, "scenario")),
    trial: ownAttribute(seen, "trial"),
    occurredAt: at?.toISOString(),
    metadata: {
      ...attributesLike(attributes, METADATA),
      ...call.metadata,
      service: seen.resource["service.name"],
      span,
      latencyMs,
    },
  };
  const parsed = parseInput(newCaseSchema, given);
  return { item, case: parsed, aliases: usableIds(names).filter((name) => name !== parsed.id) };
}
