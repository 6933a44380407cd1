import { chunks } from "@/lib/common/collections";
import { workingGold } from "@/lib/rules/calibration/calibrate";
import type { CalibrationData } from "@/lib/rules/calibration/calibration-data";
import { byRate, GOLD_CLASS, hitTally } from "@/lib/rules/calibration/hits";
import { rateOf } from "@/lib/rules/calibration/tally";
import type { Outcome } from "@/lib/schemas/ingest";
import type { MistakeKind } from "@/lib/schemas/workbench";
import type { Task, TaskEvaluator } from "@/lib/server/core/tasks/find-task";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import { toRate } from "@/lib/server/evidence/calibration/get-calibration";
import { loadCalibrationData } from "@/lib/server/evidence/calibration/load-calibration-data";
import { visibilityOf } from "@/lib/server/evidence/cases/visibility";
import { casesInGroups, groupsBuiltFrom } from "@/lib/server/evidence/holdout/built-from";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { Runnable } from "@/lib/server/work/runner/find-runnable";

const PAGE = 5_000;

/** Answers by the case's row. */
export type GoldByCase = Map<number, "pass" | "fail">;
export type Outcomes = Map<number, Outcome>;

/** A case with working gold, and what one judge made of it. */
export type Judged = { caseId: number; gold: "pass" | "fail"; verdict: Outcome };

/** Whose verdicts to read: a declared evaluator's, or else a draft's. */
export type Contender = Pick<Runnable, "id" | "declared">;

/** Cases come as one list for each answer, which is read several times faster than a row for each case. */
type Lists<Answer> = { answer: Answer; caseIds: number[] }[];

/** A later list wins. */
function byCase<Answer>(lists: Lists<Answer>, answers = new Map<number, Answer>()) {
  for (const { answer, caseIds } of lists) for (const caseId of caseIds) answers.set(caseId, answer);
  return answers;
}

/** The settled gold that a judge may be tuned on: none that is sealed, and none of a rubric's examples. */
export async function readWorkingGold(db: Tx, task: Task, property: string): Promise<GoldByCase> {
  return byCase(
    await db.query<Lists<"pass" | "fail">>`
      SELECT state AS answer, json_agg(case_id) AS "caseIds" FROM working_gold
      WHERE task_id = ${task.id} AND property = ${property} AND state IN ('pass', 'fail')
        AND case_id NOT IN (SELECT case_id FROM rubric_examples WHERE property = ${property})
      GROUP BY state`,
  );
}

/** A case whose first attempts were errors has the verdict of the attempt that was not. */
export async function draftOutcomes(db: Tx, runnableId: number): Promise<Outcomes> {
  return byCase(
    await db.query<Lists<Outcome>>`
      SELECT verdict::text AS answer, json_agg(case_id) AS "caseIds" FROM draft_verdicts
      WHERE runnable_id = ${runnableId} GROUP BY verdict ORDER BY verdict <> 'error'`,
  );
}

/** The verdicts on drawn cases are in memory already, so only those on other labelled cases are looked up. */
async function declaredOutcomes(db: Tx, { id, key }: TaskEvaluator, data: CalibrationData, gold: GoldByCase) {
  const outcomes: Outcomes = new Map();
  const undrawn = new Set(gold.keys());
  for (const { caseId, verdicts } of data.drawn) {
    if (undrawn.delete(caseId) && verdicts[key]) outcomes.set(caseId, verdicts[key].outcome);
  }
  const rest = await db.query<Lists<Outcome>>`
    SELECT verdict::text AS answer, json_agg(case_id) AS "caseIds" FROM verdicts
    WHERE case_id = ANY(${arrayOf([...undrawn], "int")}) AND evaluator_id = ${id} AND (counted OR verdict = 'error')
    GROUP BY verdict ORDER BY verdict <> 'error'`;
  return byCase(rest, outcomes);
}

/** A judge against the working gold, less the cases that the caller holds for review. */
export async function readTrial(context: TaskContext, runnable: Runnable) {
  const { db, task } = context;
  const { property } = runnable.identity;
  const [gold, { held }] = await Promise.all([readWorkingGold(db, task, property), visibilityOf(context)]);
  for (const caseId of held) gold.delete(caseId);
  const data = await loadCalibrationData(db, task, property);
  async function outcomesOf({ id, declared }: Contender) {
    const outcomes = await (declared ? declaredOutcomes(db, declared, data, gold) : draftOutcomes(db, id));
    // A prompt's few examples are worth a look, but a trained version has all but memorised most of the labels.
    if (!(await db.orm.training.count({ where: { runnableId: id } }))) return outcomes;
    const groups = await groupsBuiltFrom(db, [id]);
    for (const page of chunks([...outcomes.keys()], PAGE))
      for (const caseId of await casesInGroups(db, task, page, groups)) outcomes.delete(caseId);
    return outcomes;
  }

  const outcomes = await outcomesOf(runnable);
  const judged: Judged[] = [];
  for (const caseId of Int32Array.from(gold.keys()).sort()) {
    const verdict = outcomes.get(caseId);
    if (verdict) judged.push({ caseId, gold: gold.get(caseId)!, verdict });
  }

  /** TPR and TNR as calibration weighs them, on the sampled cases that `runnable` judged, less these groups. */
  function ratesOf(key: string, answers: Outcomes, builtFrom: Set<string>) {
    const design = workingGold(data).overall;
    const parts = design.cases.groupBy(({ caseId, group }) =>
      gold.has(caseId) && outcomes.has(caseId) && !builtFrom.has(group) ? answers.get(caseId) : undefined,
    );
    return byRate((rate) => {
      const tally = hitTally(design, key, rate);
      for (const [verdict, cases] of parts) {
        const decided = verdict === "pass" || verdict === "fail";
        const hit = decided ? Number(verdict === GOLD_CLASS[rate]) : undefined;
        if (verdict) tally.addAll(cases, (it) => (it.gold.state === GOLD_CLASS[rate] ? hit : undefined));
      }
      return toRate(rateOf(tally.samples));
    });
  }

  return { judged, outcomes, outcomesOf, ratesOf };
}

export function mistakeKind({ gold, verdict }: Judged): MistakeKind | null {
  if (verdict === gold) return null;
  return verdict === "pass" ? "missed" : verdict === "fail" ? "falseAlarms" : "undecided";
}
