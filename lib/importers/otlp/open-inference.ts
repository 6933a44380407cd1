import { asRecord, asRecords, FileFault, type Cells } from "../row";
import { flatList, structured, textPart, withoutNulls } from "./messages";
import { attributesLike, type Dialect } from "./call";

/** What OpenInference writes in place of text that it was told to hide. */
const REDACTED = "__REDACTED__";

/**
 * OpenInference. A span of kind LLM is a call. A chain's or an agent's span is one only if the sender names it as a
 * case, since frameworks wrap one call in several of them.
 */
export const openInference: Dialect = ({ attributes, droppedAttributes, failed }) => {
  const kind = attributes["openinference.span.kind"];
  if (kind === undefined || "gen_ai.input.messages" in attributes) return undefined;
  if (kind !== "LLM" && attributes["touchstone.case_id"] == null) return null;
  const side = (name: string) => {
    const messages = flatList(attributes, `llm.${name}_messages`).map(toMessage);
    if (messages.some(({ parts }) => parts.some(({ content }) => content === REDACTED))) return null;
    const value = attributes[`${name}.value`];
    if (messages.length) return messages;
    return value === REDACTED ? null : kind === "LLM" ? messagesIn(structured(value)) : structured(value);
  };
  // Each field of each message is an attribute, so a long conversation passes the SDK's limit of 128.
  const input = droppedAttributes ? (asRecord(structured(attributes["input.value"])).messages ?? null) : side("input");
  const output = side("output");
  if (droppedAttributes && !failed && (input === null || output === null)) {
    throw new FileFault("The SDK dropped some of a span's messages. Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT.");
  }
  return {
    kind: kind === "LLM" ? "model" : "run",
    input,
    output,
    model: attributes["llm.model_name"],
    responseId: kind === "LLM" ? asRecord(structured(attributes["output.value"])).id : undefined,
    metadata: attributesLike(attributes, /^llm\.(token_count\.|system$|provider$|finish_reason$)|^session\.id$/),
  };
};

/** Where only its messages are hidden, a span may still hold the whole request or response. */
function messagesIn(body: unknown) {
  const { messages, choices } = asRecord(body);
  const answers = asRecords(choices).flatMap(({ message }) => (message ? [toAnswer(asRecord(message))] : []));
  return Array.isArray(messages) ? messages : answers.length ? answers : body;
}

const toAnswer = ({ role, content, refusal, tool_calls }: Cells) =>
  withoutNulls({ role, content: content ?? refusal, tool_calls });

function toMessage(fields: Cells) {
  const [content, callId] = [fields["message.content"], fields["message.tool_call_id"]];
  const own = callId == null ? textPart(content) : { type: "tool_call_response", id: callId, response: content };
  const contents = flatList(fields, "message.contents").map((part) => {
    const type = String(part["message_content.type"] ?? "text").replace(/^(in|out)put_/, "");
    return withoutNulls({ type, content: part["message_content.text"], uri: part["message_content.image.image.url"] });
  });
  const calls = flatList(fields, "message.tool_calls").map((call) =>
    withoutNulls({
      type: "tool_call",
      id: call["tool_call.id"],
      name: call["tool_call.function.name"],
      arguments: structured(call["tool_call.function.arguments"]),
    }),
  );
  const parts: Cells[] = [...(content == null || content === "" ? [] : [own]), ...contents, ...calls];
  return { role: fields["message.role"] ?? "assistant", parts };
}
