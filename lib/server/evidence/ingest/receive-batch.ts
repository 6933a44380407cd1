import { forbidden, quote } from "@/lib/common/problem";
import type { SentCase, SentVerdict } from "@/lib/schemas/ingest";
import { demand } from "@/lib/server/core/access/operation";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { decideScores, type SentBatch } from "./decide-scores";
import { commitInGroup, isSmall, type Receipt } from "./group-commit";
import { declareNewVersions, newVersions } from "./new-versions";
import { digestCases } from "./plan-cases";
import { writeBatch } from "./write-batch";
import { queueWrite } from "./write-queue";

export const recordCases = taskOperation("cases.write", async (context, batch: { cases: SentCase[] }) => {
  const { cases, verdicts } = await recordBatch(context, batch);
  return { ...cases, verdicts };
});

export const recordVerdicts = taskOperation(
  "verdicts.write",
  async (context, batch: { verdicts: SentVerdict[] }) => (await recordBatch(context, batch)).verdicts,
);

/** The caller has checked that the actor may write cases, if there are any. */
export async function recordBatch(context: TaskContext, sent: SentBatch): Promise<Receipt> {
  const { db, actor, task, now } = context;
  const evaluatorKeys = new Set<string>();
  for (const { verdicts } of [sent, ...(sent.cases ?? [])]) verdicts?.forEach((it) => evaluatorKeys.add(it.evaluator));
  for (const key of evaluatorKeys) demandMayWriteAs(context, key);
  const decided = await decideScores(context, sent);
  const batch = { ...decided, digested: digestCases(decided.cases, now) };
  // Declaring a judge is this sender's own act, so it is done in a transaction that no one shares.
  if (isSmall(batch) && !newVersions(actor, task, evaluatorKeys).length) return commitInGroup(db, { context, batch });
  const { cases, verdicts } = await queueWrite(context, async (tx) => {
    await declareNewVersions(tx, context, evaluatorKeys);
    return writeBatch(tx, task, batch, now);
  });
  return { cases, verdicts, receivedAt: now };
}

/** A worker cannot judge itself, an evaluator speaks only for itself, and a person's verdict comes only as a label. */
export function demandMayWriteAs({ actor, task }: TaskContext, evaluator: string) {
  demand(actor, "verdicts.write");
  if (actor.kind === "key" && actor.keyKind === "evaluator" && !actor.evaluators.includes(evaluator)) {
    throw forbidden(`This key writes the verdicts of ${actor.evaluators.join(", ")}, not of ${quote(evaluator)}.`);
  }
  if (task.evaluators.some(({ key, technique }) => key === evaluator && technique === "human")) {
    throw forbidden(`${evaluator} is a person's evaluator. Its verdicts come as labels, from review or an import.`);
  }
}
