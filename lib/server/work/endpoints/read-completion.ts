import { z } from "zod";

const tokens = z.int().min(0).max(1e9);

const usageSchema = z.object({
  usage: z.object({
    prompt_tokens: tokens,
    completion_tokens: tokens.default(0),
    total_tokens: tokens.catch(0),
    completion_tokens_details: z.object({ reasoning_tokens: tokens }).catch({ reasoning_tokens: 0 }),
  }),
});

/** The tokens that a reply is billed for. OpenAI counts thinking among `completion_tokens`; Gemini only in the total. */
export function usageOf(reply: unknown) {
  const usage = usageSchema.safeParse(reply).data?.usage;
  if (!usage) return null;
  const { prompt_tokens: input, completion_tokens: written, total_tokens: total } = usage;
  const thought = usage.completion_tokens_details.reasoning_tokens;
  const output = Math.max(thought > written ? written + thought : written, total - input);
  // Some servers send zeros where they do not count.
  return input + output ? { input, output } : null;
}

const parts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((all) => all.map(({ type, text }) => (type === "text" ? text : "")).join(""));

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ content: z.union([z.string(), parts]).nullish(), refusal: z.string().nullish() }).nullish(),
});

/** The text of a chat completion, or why it has none that can be used. */
export function textOf(reply: unknown, maxTokens: number): { text: string } | { fault: string } {
  const choice = z.object({ choices: z.array(choiceSchema) }).safeParse(reply).data?.choices[0];
  const { message, finish_reason: ending } = choice ?? {};
  if (message?.refusal) return { fault: `The model refused: ${message.refusal}` };
  if (ending === "length")
    return {
      fault: `The reply was cut off at its limit of ${maxTokens} tokens, which a model's thinking counts toward.`,
    };
  if (ending?.startsWith("content_filter")) return { fault: "The endpoint's content filter withheld the reply." };
  if (typeof message?.content !== "string") return { fault: "The endpoint's reply holds no message." };
  return { text: message.content };
}
