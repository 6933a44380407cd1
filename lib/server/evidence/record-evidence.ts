import { forbidden, quote } from "@/lib/problem";
import type { NewCase, NewVerdict } from "@/lib/schemas/evidence";
import { demand, taskOperation, type TaskContext } from "../operation";
import { inTurn } from "./in-turn";
import { digestCases } from "./plan-cases";
import { writeEvidence, type Batch } from "./write-evidence";

export const recordCases = taskOperation("cases.write", async (context, batch: { cases: NewCase[] }) => {
  const { cases, verdicts } = await recordBatch(context, batch);
  return { ...cases, verdicts };
});

export const recordVerdicts = taskOperation(
  "verdicts.write",
  async (context, batch: { verdicts: NewVerdict[] }) => (await recordBatch(context, batch)).verdicts,
);

function recordBatch(context: TaskContext, batch: Batch) {
  const voices = new Set<string>();
  for (const { verdicts } of [batch, ...(batch.cases ?? [])]) verdicts?.forEach((it) => voices.add(it.evaluator));
  for (const key of voices) demandVoice(context, key);
  const digested = digestCases(batch.cases, context.now);
  return inTurn(context, (tx) => writeEvidence(tx, context.task, { ...batch, digested }, context.now));
}

/** A worker cannot judge itself, an evaluator speaks only for itself, and a person's verdict comes only as a label. */
export function demandVoice({ actor, task }: TaskContext, evaluator: string) {
  demand(actor, "verdicts.write");
  if (actor.kind === "key" && actor.keyKind === "evaluator" && !actor.evaluators.includes(evaluator)) {
    throw forbidden(`This key writes the verdicts of ${actor.evaluators.join(", ")}, not of ${quote(evaluator)}.`);
  }
  if (task.evaluators.some(({ key, technique }) => key === evaluator && technique === "human")) {
    throw forbidden(`${evaluator} is a person's evaluator. Its verdicts come as labels, from review or an import.`);
  }
}
