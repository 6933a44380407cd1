import type { Tx } from "@/lib/db";
import { fromStoredText } from "@/lib/json";
import { keyOf } from "@/lib/rules/evaluators";
import type { CaseVerdict } from "@/lib/schemas/case";
import type { Declaration } from "@/lib/schemas/declaration";
import { toVerdictValue, type CriterionResult } from "@/lib/schemas/evidence";
import type { Task } from "../tasks/find-task";

/** Every attempt on a case, each with its evaluator's identity as it then was. */
export async function caseVerdicts(db: Tx, task: Task, caseId: number): Promise<CaseVerdict[]> {
  const verdicts = await db.verdict.findMany({
    where: { caseId },
    orderBy: [{ evaluatorId: "asc" }, { attempt: "asc" }],
  });
  if (!verdicts.length) return [];
  const texts = await db.verdictText.findMany({ where: { caseId } });
  const evaluators = await db.evaluator.findMany({ where: { taskId: task.id }, select: { id: true, key: true } });
  const versions = [...new Set(verdicts.map((it) => it.declarationVersion))];
  const declarations = await db.declaration.findMany({ where: { taskId: task.id, version: { in: versions } } });

  return verdicts.map(
    ({ evaluatorId, attempt, declarationVersion, verdict, counted, score, costUsd, latencyMs, at }) => {
      const { key } = evaluators.find(({ id }) => id === evaluatorId)!;
      const declaration = declarations.find(({ version }) => version === declarationVersion)!.body as Declaration;
      const identity = declaration.evaluators.find((it) => keyOf(it) === key)!;
      const text = texts.find((it) => it.evaluatorId === evaluatorId && it.attempt === attempt);
      return {
        evaluator: key,
        identity,
        authority: identity.authority,
        attempt,
        verdict: toVerdictValue(verdict),
        counted,
        reason: fromStoredText<string>(text?.reason),
        score,
        costUsd,
        latencyMs,
        criteria: fromStoredText<CriterionResult[]>(text?.criteria),
        at: at.toISOString(),
      };
    },
  );
}
