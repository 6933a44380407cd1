import { nextAction, NO_ATTEMPTS, withAttempt } from "@/lib/rules/next-action";
import type { CaseVerdict, SettledCriterion } from "@/lib/schemas/case";
import { storedDeclarationSchema } from "@/lib/schemas/declaration";
import { keyOf } from "@/lib/schemas/evaluator-key";
import { toVerdictValue, criterionResultSchema, type CriterionResult, type VerdictValue } from "@/lib/schemas/ingest";
import { parseStoredText, storedString, criterionResultsSchema } from "@/lib/schemas/stored";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { nextActions } from "@/lib/server/evidence/attempts/next-actions";
import { findRubrics } from "@/lib/server/evidence/rubrics/find-rubrics";
import type { Tx } from "@/lib/server/platform/db";
import { decidingStages } from "@/lib/server/work/training/cascade-steps";

/** Every attempt on a case, each with its evaluator's identity as it then was. */
export async function caseVerdicts(db: Tx, task: Task, caseId: number): Promise<CaseVerdict[]> {
  const verdicts = await db.orm.verdict.findMany({
    where: { caseId },
    orderBy: [{ evaluatorId: "asc" }, { attempt: "asc" }],
  });
  if (!verdicts.length) return [];
  const texts = await db.orm.verdictText.findMany({ where: { caseId } });
  const evaluators = await db.orm.evaluator.findMany({ where: { taskId: task.id }, select: { id: true, key: true } });
  const versions = [...new Set(verdicts.map((it) => it.declarationVersion))];
  const rows = await db.orm.declaration.findMany({ where: { taskId: task.id, version: { in: versions } } });
  const declarations = new Map(rows.map(({ version, body }) => [version, storedDeclarationSchema.parse(body)]));
  const subject = await db.orm.case.findUniqueOrThrow({ where: { id: caseId }, select: { subjectDigest: true } });
  const actions = await nextActions(db, task, subject);
  const stages = await decidingStages(db, caseId);
  const wordingOf = verdicts.some((it) => it.criteria) ? await wordings(db, task) : undefined;

  let tally = NO_ATTEMPTS;
  return verdicts.map(
    (
      { evaluatorId, attempt, declarationVersion, verdict, counted, score, costUsd, latencyMs, criteria, at },
      index,
    ) => {
      tally = withAttempt(attempt === 1 ? NO_ATTEMPTS : tally, verdict, attempt);
      const isLast = verdicts[index + 1]?.evaluatorId !== evaluatorId;
      const { key } = evaluators.find(({ id }) => id === evaluatorId)!;
      const declaration = declarations.get(declarationVersion)!;
      const identity = declaration.evaluators.find((it) => keyOf(it) === key)!;
      const text = texts.find((it) => it.evaluatorId === evaluatorId && it.attempt === attempt);
      return {
        evaluator: key,
        identity,
        authority: identity.authority,
        attempt,
        verdict: toVerdictValue(verdict),
        counted,
        reason: storedString(text?.reason),
        decidedBy: stages.get(key),
        score,
        costUsd,
        latencyMs,
        criteria: settled(criterionResultsSchema.parse(criteria), parseStoredText(claimsSchema, text?.criteria) ?? []),
        rubric: (criteria && wordingOf?.(key, identity.evaluation_basis.ref, at)) || null,
        nextAction: (isLast && actions.get(key)) || nextAction(tally, task.state.policy.maxAttempts),
        at: at.toISOString(),
      };
    },
  );
}

/** Finds the rubric that a verdict answered. The console's own judge is sent its own version, whatever is in force. */
async function wordings(db: Tx, task: Task) {
  const rubrics = await findRubrics(
    db,
    task,
    task.state.rubrics.map(({ ref }) => ({ ref })),
  );
  const pins = await db.query<{ key: string; version: number | null }[]>`
    SELECT key, (method #>> '{rubric,version}')::int AS version FROM runnables
    WHERE task_id = ${task.id} AND status <> 'draft'
      AND config_digest = (SELECT e.config_digest FROM evaluators e WHERE e.task_id = ${task.id} AND e.key = runnables.key)`;
  return (key: string, ref: string, at: Date): CaseVerdict["rubric"] => {
    const pin = pins.find((it) => it.key === key);
    const found = rubrics.find(
      (it) => it.ref === ref && (pin ? it.version === pin.version : it.version === 1 || new Date(it.createdAt) <= at),
    );
    return found ? { ref, version: found.version, criteria: found.criteria } : null;
  };
}

const claimsSchema = criterionResultSchema.array();

/** The derived results, which outlive erasure, each with what the evaluator said of it. */
function settled(results: Map<string, VerdictValue> | null, claims: CriterionResult[]): SettledCriterion[] | null {
  if (!results) return null;
  return [...new Set([...claims.map(({ criterionId }) => criterionId), ...results.keys()])].map((id) => {
    const {
      result: claimed = null,
      evidenceRefs = [],
      reason = null,
    } = claims.find((it) => it.criterionId === id) ?? {};
    return { criterionId: id, result: results.get(id)!, claimed, evidenceRefs, reason };
  });
}
