import { pushOf } from "@/lib/learn";
import { judgeError } from "@/lib/rules/runner/judge-reply";
import { textToEmbed } from "@/lib/rules/runner/training";
import type { Embeddings } from "@/lib/schemas/method";
import type { Db } from "@/lib/server/platform/db";
import { openEmbedder, TEXTS_A_CALL } from "@/lib/server/work/endpoints/embed-texts";
import { loadModel } from "@/lib/server/work/endpoints/load-model";
import { spentThisMonth } from "@/lib/server/work/endpoints/spending";
import { classify, loadClassifier } from "@/lib/server/work/training/models";
import { embeddingCost } from "@/lib/server/work/training/saving";
import { withBrake } from "./brake";
import type { Evaluation, MethodContext } from "./method-handler";
import type { RunnerLease } from "./runner-lease";

/** Runs a classifier that needs each case's embedding. A case that gets none is never judged by its words alone. */
export async function openWithEmbeddings(
  embeddings: Embeddings,
  { db, runnable, lease }: MethodContext<Db> & { lease: RunnerLease },
): Promise<Evaluation> {
  const { endpoint, model } = await loadModel(db, runnable.endpointId, embeddings);
  const { weights, embedding } = await loadClassifier(db, runnable);
  const open = (retries: number) =>
    openEmbedder(
      { db, endpoint: { ...endpoint, retries }, now: lease.now, halt: lease.halting },
      model,
      embedding!.probe,
    );
  const [embed, embedOnce] = [open(endpoint.retries), open(0)];
  const judge = withBrake(runnable, lease, async (subject, once) => {
    const answer = await (once ? embedOnce : embed)(textToEmbed(subject, embeddings));
    const paid = { costUsd: answer.costUsd, latencyMs: answer.latencyMs };
    if (answer.kind === "answer")
      return { answer, judgement: { ...classify(weights, subject, pushOf(embedding!, answer.value)), ...paid } };
    return { answer, judgement: answer.kind === "fault" ? { ...judgeError(answer.reason), ...paid } : null };
  });
  return { batch: TEXTS_A_CALL * endpoint.concurrency, judge };
}

/** Goes by what its training paid for a case. */
export async function estimateEmbeddings(embeddings: Embeddings, { db, runnable, now }: MethodContext & { now: Date }) {
  const { endpoint } = await loadModel(db, runnable.endpointId, embeddings);
  const capLeftUsd = Math.max(0, endpoint.monthlyCapUsd - (await spentThisMonth(db, endpoint.id, now)));
  return { usdPerCase: embeddingCost(runnable.training?.report), capLeftUsd };
}
