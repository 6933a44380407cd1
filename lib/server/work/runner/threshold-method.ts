import { digestOf } from "@/lib/common/digest";
import { evaluatorName } from "@/lib/common/evaluator-name";
import { conflict, quote } from "@/lib/common/problem";
import { isJudge } from "@/lib/rules/evaluators";
import { cutScore } from "@/lib/rules/runner/cut-score";
import type { Judgement } from "@/lib/rules/runner/judgement";
import type { Evaluator } from "@/lib/schemas/declaration";
import type { ThresholdMethod } from "@/lib/schemas/method";
import type { Outcome } from "@/lib/schemas/ingest";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { recordSources } from "@/lib/server/evidence/holdout/record-sources";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { basisRef, methodFault, type Evaluation, type MethodContext, type MethodHandler } from "./method-handler";

/** The end of every threshold version's `evaluation_basis.ref`. */
const THRESHOLD_BASIS = "threshold";

/** A test that needs no query. A judge that runs elsewhere may pass it too, by the name of its rubric. */
export const isThresholdVersion = ({ evaluation_basis }: Evaluator) => evaluation_basis.ref.endsWith(THRESHOLD_BASIS);

async function openThreshold(method: ThresholdMethod, { task }: MethodContext): Promise<Evaluation> {
  sourceOf(task, method);
  let judgementOf: (caseId: number) => Judgement;
  return {
    batch: 1_000,
    load: async (db, caseIds) => void (judgementOf = await cutScores(db, task, method, caseIds)),
    judge: async (_, caseId) => judgementOf(caseId),
  };
}

/** Another judge's scores, cut at another line. It asks no model, and so costs nothing. */
export const thresholdHandler: MethodHandler<ThresholdMethod> = {
  async prepare(method, { db, task, draft }) {
    const source = task.evaluators.find((it) => it.key === method.of && isJudge(it));
    if (!source) throw methodFault("of", "unknown_evaluator", `${task.name} declares no judge ${quote(method.of)}.`);
    if (source.property !== draft.property)
      throw methodFault("of", "different_properties", `It judges ${source.property}, and not ${draft.property}.`);
    if (!(await db.orm.verdict.findFirst({ where: { evaluatorId: source.id, score: { not: null } } })))
      throw methodFault(
        "of",
        "no_scores",
        `${evaluatorName(source.key)} has given no score, so there is no line to move.`,
      );
    const identity = {
      technique: source.technique,
      evaluation_basis: { ...source.evaluation_basis, ref: basisRef(draft.property, THRESHOLD_BASIS) },
      epistemic_status: "proxy",
    } as const;
    return { method, identity, configDigest: digestOf([method, source.configDigest]), endpointId: null };
  },

  open: openThreshold,
  openAtOnce: openThreshold,

  /** The line was picked by looking at the working labels, so none of them measures it. */
  async onRegister(method, { db, task, runnable }) {
    const seen = await db.query<{ id: number }[]>`
      SELECT case_id AS id FROM working_gold g
      WHERE task_id = ${task.id} AND property = ${runnable.identity.property} AND state IN ('pass', 'fail')
        AND EXISTS (SELECT FROM verdicts WHERE case_id = g.case_id AND evaluator_id = ${sourceOf(task, method).id} OFFSET 0)`;
    await recordSources(db, task, runnable.id, { caseIds: seen.map(({ id }) => id), stages: [method.of] });
  },
};

function sourceOf(task: Task, { of }: ThresholdMethod) {
  const source = task.evaluators.find(({ key }) => key === of);
  if (source) return source;
  throw conflict("source_retired", `It reads the scores of ${of}, which is no longer declared.`);
}

/** Reads the source's verdicts on these cases, and gives the threshold version's judgement of each. */
export async function cutScores(db: Tx, task: Task, method: ThresholdMethod, caseIds: number[]) {
  const rows = await db.query<{ id: number; outcome: Outcome; score: number | null }[]>`
    SELECT case_id AS id, verdict AS outcome, score FROM effective_verdicts
    WHERE case_id = ANY(${arrayOf(caseIds, "int")}) AND evaluator_id = ${sourceOf(task, method).id}`;
  const byCase = new Map(rows.map((row) => [row.id, row]));
  return (caseId: number) => cutScore(method, byCase.get(caseId));
}
