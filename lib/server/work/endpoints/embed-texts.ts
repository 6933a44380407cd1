import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { formatCount } from "@/lib/common/format";
import { dotVectors } from "@/lib/learn";
import type { Model } from "@/lib/schemas/endpoint";
import { sum } from "@/lib/stats";
import type { Answer } from "./ask-model";
import { callEndpoint, type Caller } from "./call-endpoint";
import { priceOf } from "./spending";

/** With the probe that is 32 inputs of at most 8,000 bytes: within OpenAI's 300,000 tokens, and Gemini's 100 inputs. */
export const TEXTS_A_CALL = 31;
const MOST_NUMBERS = 4_096;
/** A server may put a token before each text, and one after. */
const FRAMING_TOKENS = 2;

/** Goes with every call. Its embedding shows whether the model behind a name is still the same. Stored models hold it. */
const PROBE = "The parcel arrived on time.";
/** One model agrees with itself to within rounding, and two models' numbers have little to do with each other. */
const SAME_MODEL_COSINE = 0.95;

const replySchema = z.object({
  // Gemini leaves out an index of 0.
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()) })),
});
const tokens = z.int().min(1).max(1e9).optional().catch(undefined);
const usageSchema = z.object({ usage: z.object({ prompt_tokens: tokens, total_tokens: tokens }) });

/** The reply's embeddings in the order of the inputs, each of length 1. Null unless it has a sound one for each. */
function readEmbeddings(reply: unknown, count: number) {
  const items = replySchema.safeParse(reply).data?.data.sort((a, b) => a.index - b.index);
  if (items?.length !== count) return null;
  const embeddings: Float32Array[] = [];
  for (const [at, { index, embedding }] of items.entries()) {
    const length = Math.sqrt(dotVectors(embedding, embedding));
    if (index !== at || embedding.length !== items[0]!.embedding.length || !length || length === Infinity) return null;
    embeddings.push(new Float32Array(embedding.map((value) => value / length)));
  }
  return embeddings;
}

const bytesOf = (texts: string[]) => sum(texts, (text) => Buffer.byteLength(text));

/** One call, which is capped, paid for, retried and abortable: see `callEndpoint`. The probe's embedding comes last. */
async function embedWithProbe(caller: Caller, model: Model, texts: string[]): Promise<Answer<Float32Array[]>> {
  const input = [...texts, PROBE];
  const called = await callEndpoint(caller, {
    path: "/embeddings",
    body: { model: model.name, input },
    mostUsd: priceOf(model, bytesOf(input) + FRAMING_TOKENS * input.length, 0),
    costOf(reply) {
      const usage = usageSchema.safeParse(reply).data?.usage;
      const read = usage?.prompt_tokens ?? usage?.total_tokens;
      return read ? priceOf(model, read, 0) : null;
    },
  });
  if (called.kind !== "reply") return called;
  const { kind, body, ...paid } = called;
  const value = readEmbeddings(body, input.length);
  if (value) return { kind: "answer", value, ...paid };
  const reason = `The reply of ${caller.endpoint.name} does not hold one usable embedding for each text.`;
  return { kind: "fault", reason, ...paid };
}

/** The model's embedding of the probe, by which `openEmbedder` knows it. It sends no one's data. */
export async function embedProbe(caller: Caller, model: Model): Promise<Answer<Float32Array>> {
  const answer = await embedWithProbe(caller, model, []);
  if (answer.kind !== "answer") return answer;
  const { value, ...rest } = answer;
  if (value[0]!.length <= MOST_NUMBERS) return { ...rest, value: value[0]! };
  const reason = `${model.name} gives ${formatCount(value[0]!.length)} numbers a text, and the limit is ${formatCount(MOST_NUMBERS)}.`;
  return { ...rest, kind: "trouble", reason };
}

/**
 * Gives a function that embeds one text. Texts that are asked for together share a call, and its cost by their bytes.
 * If that call fails in a way that one of them may have caused, each is sent alone, so that the others are not lost.
 */
export function openEmbedder(caller: Caller, model: Model, probe: ArrayLike<number>) {
  async function embed(texts: string[]): Promise<Answer<Float32Array[]>> {
    const answer = await embedWithProbe(caller, model, texts);
    if (answer.kind !== "answer") return answer;
    const given = answer.value.at(-1)!;
    if (given.length === probe.length && dotVectors(given, probe) >= SAME_MODEL_COSINE) return answer;
    const reason = `${caller.endpoint.name} now answers for ${model.name} with another model's embeddings. Bring that model back, or train a new version.`;
    return { kind: "trouble", reason, costUsd: answer.costUsd, latencyMs: answer.latencyMs };
  }

  let filling: { texts: string[]; call: ReturnType<typeof embed> } | undefined;
  function newBatch() {
    const texts: string[] = [];
    const call = nextTurn().then(() => {
      if (filling?.texts === texts) filling = undefined;
      return embed(texts);
    });
    return { texts, call };
  }

  return async (text: string): Promise<Answer<Float32Array>> => {
    if (!filling || filling.texts.length === TEXTS_A_CALL) filling = newBatch();
    const { texts, call } = filling;
    const at = texts.push(text) - 1;
    const shared = await call;
    const share = (shared.costUsd * bytesOf([text])) / bytesOf(texts);
    if (shared.kind === "answer") return { ...shared, value: shared.value[at]!, costUsd: share };
    if (texts.length === 1 || !(shared.kind === "fault" || shared.unsure)) return { ...shared, costUsd: share };
    const alone = await embed([text]);
    const costUsd = share + alone.costUsd;
    return alone.kind === "answer" ? { ...alone, value: alone.value[0]!, costUsd } : { ...alone, costUsd };
  };
}
