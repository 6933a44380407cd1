import { z } from "zod";
import { formatCount } from "@/lib/common/format";
import { readJsonAnswer } from "@/lib/rules/runner/json-answer";
import type { Model } from "@/lib/schemas/endpoint";
import { callEndpoint, withoutSecret, type Caller, type Paid } from "./call-endpoint";
import { textOf, usageOf } from "./read-completion";
import type { Failure } from "./refusals";
import { unseal } from "./seal";
import { priceOf } from "./spending";
import { truncatedTo } from "./truncation";

export type Question<T> = {
  model: Model;
  system: string;
  user: string;
  /** Of an object whose fields are all required. Name them in the prompt too, since some endpoints ignore a schema. */
  schema: z.ZodType<T>;
  /** Thinking counts toward it. */
  maxTokens: number;
  temperature?: number;
  reasoningEffort?: string;
  /** Keeps `BOUNDS` in the schema that is sent. */
  withBounds?: boolean;
};

export type Answer<T> = Paid & ({ kind: "answer"; value: T } | Failure);

/** Claude refuses a schema that holds one of these. They are checked when the answer is read. */
const BOUNDS = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"].concat([
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
]);

/** The body of the request, as it is sent. */
function chatRequest<T>({ model, system, user, schema, ...settings }: Question<T>) {
  const { $schema, ...shape } = z.toJSONSchema(schema, {
    override: ({ jsonSchema }) => settings.withBounds || BOUNDS.forEach((bound) => delete jsonSchema[bound]),
  });
  return {
    model: model.name,
    temperature: settings.temperature,
    reasoning_effort: settings.reasoningEffort,
    max_completion_tokens: settings.maxTokens,
    response_format: { type: "json_schema", json_schema: { name: "evaluation", strict: true, schema: shape } },
    messages: [
      { role: "system", content: system },
      { role: "user", content: user },
    ],
  };
}

/** Asks a chat model for one JSON answer. The call is capped, paid for, retried and abortable: see `callEndpoint`. */
export async function askModel<T>(caller: Caller, question: Question<T>): Promise<Answer<T>> {
  const { model, system, user, schema, maxTokens } = question;
  const body = chatRequest(question);
  // No token is shorter than a byte, so the bytes bound what the call can cost.
  const bytes = Buffer.byteLength(system + user + JSON.stringify(body.response_format.json_schema.schema));
  const called = await callEndpoint(caller, {
    path: "/chat/completions",
    body,
    mostUsd: priceOf(model, bytes, maxTokens),
    costOf(reply) {
      const usage = usageOf(reply);
      return usage && priceOf(model, usage.input, usage.output);
    },
  });
  if (called.kind !== "reply") return called;

  const { sealedSecret } = caller.endpoint;
  const secret = sealedSecret && unseal(sealedSecret);
  const paid = { costUsd: called.costUsd, latencyMs: called.latencyMs };
  const fault = (reason: string) => ({ kind: "fault", reason: reason.slice(0, 500), ...paid }) as const;
  const read = truncatedTo(called.body, `${system}\n${user}`);
  if (read)
    return fault(
      `The model read only ${formatCount(read)} tokens of a longer prompt. Give it a larger context on its server (for Ollama, set OLLAMA_CONTEXT_LENGTH).`,
    );
  const message = textOf(called.body, maxTokens);
  if ("fault" in message) return fault(withoutSecret(message.fault, secret));
  const reading = readJsonAnswer(withoutSecret(message.text, secret), schema, user);
  return "fault" in reading ? fault(`The reply ${reading.fault}`) : { kind: "answer", value: reading.value, ...paid };
}
