import { formatCount, formatDuration, formatMoney } from "@/lib/common/format";
import { systemPrompt, userPrompt } from "@/lib/rules/runner/judge-prompt";
import { replySchema } from "@/lib/rules/runner/judge-reply";
import { SAMPLE_SUBJECT } from "@/lib/rules/runner/sample-subject";
import { isNamedForEmbeddings, type EndpointTest, type Model } from "@/lib/schemas/endpoint";
import { toOutcome } from "@/lib/schemas/ingest";
import { askModel } from "./ask-model";
import type { Caller, Paid } from "./call-endpoint";
import { embedProbe } from "./embed-texts";

/** A refusal with one of these statuses may mean that the model does not chat. */
const WRONG_KIND = [400, 403, 404, 405, 422, 500, 501];

const answered = (model: Model, { latencyMs, costUsd }: Paid, gave: string): EndpointTest => ({
  ok: true,
  message: `${model.name} answered in ${formatDuration(latencyMs)}. It gave ${gave}${costUsd ? `, for ${formatMoney(costUsd)}` : ""}.`,
});

async function testEmbedding(caller: Caller, model: Model): Promise<EndpointTest> {
  const answer = await embedProbe(caller, model);
  if (answer.kind !== "answer") return { ok: false, message: answer.reason };
  return answered(model, answer, `a sample text an embedding of ${formatCount(answer.value.length)} numbers`);
}

/** Has a model judge a small case. One that is named for embeddings, or that refuses a chat, embeds a text instead. */
export async function testModel(caller: Caller, model: Model): Promise<EndpointTest> {
  if (isNamedForEmbeddings(model)) return testEmbedding(caller, model);
  const answer = await askModel(caller, {
    model,
    system: systemPrompt("Is the output right?", undefined, []),
    user: userPrompt(SAMPLE_SUBJECT, undefined),
    schema: replySchema(),
    maxTokens: 4_000,
  });
  if (answer.kind === "answer")
    return answered(model, answer, `a sample case the verdict ${toOutcome(answer.value.verdict)}`);
  const embedded = answer.status && WRONG_KIND.includes(answer.status) && (await testEmbedding(caller, model));
  if (!embedded || !embedded.ok) return { ok: false, message: answer.reason };
  const use = "It can serve a classifier but not an LLM judge, since it refused a chat";
  return { ok: true, message: `${embedded.message} ${use}: ${answer.reason}` };
}
