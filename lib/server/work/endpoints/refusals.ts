import { z } from "zod";
import { retryAfterMs } from "@/lib/common/retry-after";

/** Why a call gave nothing. */
export type Failure = {
  /**
   * `fault`: this one call failed, and another text may fare better. `trouble`: the account, the address or the
   * request is at fault. `capped`: a spending cap has no room for it. `aborted`: its caller stopped it.
   */
  kind: "fault" | "trouble" | "capped" | "aborted";
  reason: string;
  /** Trouble that this one text may have caused: the refusal does not say. */
  unsure?: boolean;
  /** The HTTP status, where the endpoint refused. */
  status?: number;
};

/** A failed attempt. `waitMs` is how long the endpoint asked to be left alone. */
export type Setback = Failure & { retry?: boolean; waitMs?: number };

const loose = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);

const errorSchema = z.object({
  message: loose(z.string()),
  code: loose(z.union([z.string(), z.number()])),
  type: loose(z.string()),
  // OpenRouter's own message is "Provider returned error", and the provider's is here.
  metadata: loose(z.object({ raw: loose(z.string()) })),
});
const wrapped = z.object({ error: z.union([errorSchema, z.string().transform((message) => ({ message }))]) });

/** The error in a body: `{error}`, Gemini's `[{error}]`, or OpenRouter's inside the choice of a 200. */
export function errorIn(body: unknown): z.infer<typeof errorSchema> | undefined {
  const choices = z.object({ choices: z.array(z.unknown()) }).safeParse(body).data?.choices;
  const places = [body, Array.isArray(body) && body[0], choices?.[0]];
  return places.map((place) => wrapped.safeParse(place).data?.error).find((error) => error?.message);
}

/** No other text would fare better, nor would a retry. OpenAI sends the first with a 429, Anthropic the second with a 400. */
const OF_EVERY_CALL = /insufficient_quota|credit balance is too low|unsupported_parameter|unsupported_value/;
const OF_THIS_TEXT =
  /context_length_exceeded|exceed_context_size_error|string_above_max_length|prompt is too long|input token count|content_filter|content_policy_violation|invalid_prompt|input was flagged/i;

function askedWaitMs(headers: Pick<Headers, "get">) {
  const ms = parseFloat(headers.get("retry-after-ms") ?? "");
  return ms >= 0 ? ms : retryAfterMs(headers.get("retry-after"), Date.now());
}

type Refused = { status: number; headers: Pick<Headers, "get">; body: unknown; text: string };

/** Sorts an endpoint's refusal by whose fault it is, and words it with the endpoint's own message. */
export function readRefusal(name: string, { status: sent, headers, body, text }: Refused): Setback {
  const error = errorIn(body) ?? errorSchema.safeParse(body).data;
  const status = sent >= 300 ? sent : typeof error?.code === "number" ? error.code : 502;
  // The body of a 401 often quotes part of the key, so it is not passed on.
  if (status === 401) return { kind: "trouble", reason: `${name} refused its secret (401).` };
  if (status >= 300 && status < 400)
    return { kind: "trouble", reason: `${name} answered ${status}, a redirect. Give the address that it leads to.` };
  const said = [error?.message, error?.metadata?.raw].filter(Boolean).join(": ") || text.trim();
  const reason = `${name} answered ${status}${said && `: ${said}`}`;
  const signs = `${error?.code} ${error?.type} ${said}`;
  if (status === 402 || OF_EVERY_CALL.test(signs)) return { kind: "trouble", reason };
  const again = { retry: true, waitMs: askedWaitMs(headers) };
  // Over the account's tokens a minute by itself, so no wait would help.
  if (status === 429 && /request too large/i.test(said)) return { kind: "trouble", reason, unsure: true };
  if (status === 429) return { kind: "trouble", reason, ...again };
  if (status === 408 || status === 409 || status >= 500) return { kind: "fault", reason, ...again };
  if (status === 413 || OF_THIS_TEXT.test(signs)) return { kind: "fault", reason };
  return { kind: "trouble", reason, unsure: [400, 403, 422].includes(status) };
}
