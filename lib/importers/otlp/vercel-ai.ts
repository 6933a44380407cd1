import { asRecord, asRecords, asText, type Cells } from "../row";
import { structured, textPart, withInstructions } from "./messages";
import { attributesLike, type Dialect } from "./call";

const GENERATING = /^ai\.(?:generate|stream)(?:Text|Object)(\.do(?:Generate|Stream))?$/;

/** The Vercel AI SDK before version 7: a span for the function that was called, and one inside it for each step. */
export const vercelAi: Dialect = ({ attributes }) => {
  const operation = asText(attributes["ai.operationId"]);
  if (!operation) return undefined;
  const [isCall, step] = GENERATING.exec(operation) ?? [];
  if (!isCall) return null;
  return {
    kind: step ? "step" : "run",
    input: promptOf(structured(attributes["ai.prompt"])),
    output: responseOf(attributes),
    model: attributes["ai.model.id"],
    responseId: attributes["ai.response.id"],
    metadata: attributesLike(attributes, /^ai\.(model|usage|telemetry)\.|^ai\.(operationId|response\.finishReason)$/),
  };
};

function promptOf(given: unknown) {
  const { system, prompt, messages } = asRecord(given);
  const instructions =
    typeof system === "object" ? asRecords([system].flat()).map((it) => textPart(it.content)) : system;
  return withInstructions(messages ?? prompt ?? given, instructions);
}

function responseOf(attributes: Cells) {
  const text = attributes["ai.response.text"] ?? attributes["ai.response.object"] ?? null;
  const calls = asRecords(structured(attributes["ai.response.toolCalls"])).map((call) => ({
    type: "tool_call",
    id: call.toolCallId,
    name: call.toolName,
    arguments: structured(call.input ?? call.args),
  }));
  return calls.length ? [{ role: "assistant", parts: [...(text ? [textPart(text)] : []), ...calls] }] : text;
}
