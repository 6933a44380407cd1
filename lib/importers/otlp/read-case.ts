import { entry } from "@/lib/common/collections";
import { parseJson } from "@/lib/common/json";
import { caseIdSchema } from "@/lib/schemas/common";
import { parseInput } from "@/lib/schemas/faults";
import { newCaseSchema, type NewCase } from "@/lib/schemas/ingest";
import { asRecord, asRecords, asText, FileFault, type Cells } from "../row";
import type { Observation } from "./records";

/** `aliases` are the other names by which an evaluation may refer to it. */
export type TracedCase = { item: number; case: NewCase; aliases: string[] };

const GENERATING = ["chat", "text_completion", "generate_content", "invoke_agent"];
const FLAT_MESSAGE = /^gen_ai\.(prompt|completion)\.(\d{1,4})\.(.+)$/;
const METADATA = /^gen_ai\.(operation|provider|request|response|usage|conversation|agent)\.|^gen_ai\.system$/;

/** A `touchstone.…` setting, from the span or event itself or else from its resource. */
export const settingOf = ({ attributes, resource }: Observation, name: string) =>
  attributes[`touchstone.${name}`] ?? resource[`touchstone.${name}`] ?? undefined;

/** Those of these values that could be a case's id, once each. */
export const usableIds = (values: unknown[]) => [
  ...new Set(values.flatMap((value) => caseIdSchema.safeParse(value).data ?? [])),
];

/** True for a call to a model that did not fail, and so would be a case if its messages had been recorded. */
export const isGeneration = ({ attributes }: Observation) =>
  GENERATING.includes(asText(attributes["gen_ai.operation.name"]) ?? "") && !attributes["error.type"];

/** The case in a span or an event, or null if it holds no input and output. */
export function readCase(seen: Observation): TracedCase | null {
  const { attributes, item, span, at, latencyMs } = seen;
  const input = structured(attributes["gen_ai.input.messages"]) ?? olderMessages(attributes, "prompt");
  const output = structured(attributes["gen_ai.output.messages"]) ?? olderMessages(attributes, "completion");
  if (input === null || output === null) return null;
  const names = [attributes["touchstone.case_id"], span, attributes["gen_ai.response.id"]];
  const id = names.find((name) => name != null);
  if (id === undefined) throw new FileFault("It has neither a valid trace and span id nor a gen_ai.response.id.");
  const model = attributes["gen_ai.response.model"] ?? attributes["gen_ai.request.model"];
  const given = {
    id,
    input: plain(withInstructions(input, structured(attributes["gen_ai.system_instructions"]))),
    output: plain(output),
    reference: attributes["touchstone.reference"],
    class: asText(settingOf(seen, "class")),
    scope: asText(settingOf(seen, "scope")),
    worker: asText(settingOf(seen, "worker") ?? model ?? attributes["gen_ai.agent.name"]),
    scenario: asText(attributes["touchstone.scenario"]),
    trial: attributes["touchstone.trial"],
    occurredAt: at?.toISOString(),
    metadata: {
      ...Object.fromEntries(Object.entries(attributes).filter(([key]) => METADATA.test(key))),
      service: seen.resource["service.name"],
      span,
      latencyMs,
    },
  };
  const parsed = parseInput(newCaseSchema, given);
  return { item, case: parsed, aliases: usableIds(names).filter((name) => name !== parsed.id) };
}

/** Where attributes cannot be structured, messages come as JSON text. Text that an SDK cut short stays text. */
function structured(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value ?? null;
  try {
    return parseJson(value);
  } catch {
    return value;
  }
}

/** Earlier instrumentations write `gen_ai.prompt`, or an attribute for each field, as in `gen_ai.prompt.0.role`. */
function olderMessages(attributes: Cells, side: "prompt" | "completion") {
  const messages = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, keySide, index, field] = FLAT_MESSAGE.exec(key) ?? [];
    if (keySide === side) entry(messages, Number(index), () => []).push([field!, value]);
  }
  if (!messages.size) return structured(attributes[`gen_ai.${side}`]);
  return [...messages].sort(([a], [b]) => a - b).map(([, fields]) => Object.fromEntries(fields));
}

function withInstructions(input: unknown, instructions: unknown) {
  if (instructions === null) return input;
  const parts = Array.isArray(instructions) ? instructions : [{ type: "text", content: instructions }];
  return [{ role: "system", parts }, ...(Array.isArray(input) ? input : [{ role: "user", content: input }])];
}

/** One message with nothing but text is stored as that text, which is what checks and searches expect to read. */
function plain(messages: unknown) {
  if (!Array.isArray(messages) || messages.length !== 1) return messages;
  const { role, finish_reason, parts, content, ...rest } = asRecord(messages[0]);
  const [only, ...others] = asRecords(parts);
  const text = parts === undefined ? content : only?.type === "text" && !others.length && only.content;
  return typeof text === "string" && !Object.keys(rest).length ? text : messages;
}
