import { asRecords, asText, type Cells } from "../row";
import { flatList, structured, withInstructions, withoutReasoning } from "./messages";
import type { Observation } from "./records";
import type { Call } from "./call";

const GENERATING = ["chat", "text_completion", "generate_content", "invoke_agent"];

/** OpenTelemetry's own GenAI conventions, which version 7 of the Vercel AI SDK follows. */
export function genAi(seen: Observation): Call | undefined {
  const { attributes } = seen;
  const operation = asText(attributes["gen_ai.operation.name"]) ?? "";
  if (operation === "agent_step") return { kind: "step", input: null, output: null };
  const given = structured(attributes["gen_ai.input.messages"]) ?? olderMessages(attributes, "gen_ai.prompt");
  const output = structured(attributes["gen_ai.output.messages"]) ?? olderMessages(attributes, "gen_ai.completion");
  if ((given === null || output === null) && !GENERATING.includes(operation)) return undefined;
  const input = withInstructions(given, structured(attributes["gen_ai.system_instructions"]));
  if (operation === "invoke_agent") return { kind: "run", input, ...lastTurn(output) };
  return { kind: isVercelStep(seen) ? "step" : "model", input, output };
}

/** The SDK wraps each model call in a run. Its tracer is named gen_ai, unless it was given another. */
const isVercelStep = ({ parent, scope, attributes }: Observation) =>
  parent !== undefined && (scope === "gen_ai" || "gen_ai.client.operation.duration" in attributes);

/** Earlier instrumentations write `gen_ai.prompt`, or an attribute for each field, as in `gen_ai.prompt.0.role`. */
function olderMessages(attributes: Cells, name: string) {
  const messages = flatList(attributes, name);
  return messages.length ? messages : structured(attributes[name]);
}

/** A run's message may hold its tools' calls and results. Its answer is what follows the last result. */
function lastTurn(output: unknown): Pick<Call, "output" | "metadata"> {
  const [message, ...others] = asRecords(withoutReasoning(output));
  const parts = asRecords(message?.parts);
  const start = parts.findLastIndex(({ type }) => type === "tool_call_response") + 1;
  if (others.length || start === 0 || start === parts.length) return { output };
  return { output: [{ ...message, parts: parts.slice(start) }], metadata: { steps: parts.slice(0, start) } };
}
