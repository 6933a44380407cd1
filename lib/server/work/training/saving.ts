import { isBlockingJudge } from "@/lib/rules/evaluators";
import { costPerVerdict, dayBefore, RECENT_DAYS } from "@/lib/rules/dashboards/verdict-rates";
import { scorerOf } from "@/lib/rules/runner/derived-judges";
import { methodSchema } from "@/lib/schemas/method";
import type { Saving, TrainingReport } from "@/lib/schemas/training";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import type { Tx } from "@/lib/server/platform/db";
import { countPassedOn } from "./cascade-steps";
import { findDerived } from "./find-derived";
import { toTraining } from "./training-state";

/** With fewer new cases than this, a cascade's share is the one that its labels led it to expect. */
const ENOUGH_TO_MEASURE = 100;

/** The mean cost of a judge's verdicts, or null if none had one. A threshold version costs what its scores do. */
export async function meanCost(db: Tx, task: Task, key: string | undefined) {
  const paid = key && scorerOf(await findDerived(db, task), key);
  const judge = task.evaluators.find((it) => it.key === paid);
  const [sums] = judge ? await sumVerdicts(db, [judge.id], {}) : [];
  return sums ? costPerVerdict(sums) : null;
}

/** What a classifier's training paid to embed one case, and 0 for anything that reads no embeddings. */
export function embeddingCost(report: TrainingReport | null | undefined) {
  const paid = report?.kind === "classifier" && report.embeddings;
  return paid ? paid.costUsd / paid.cases : 0;
}

/**
 * What a trained classifier or cascade saves against the blocking judge or, with none, the judge behind it. Null for
 * any other evaluator.
 */
export async function findSaving(db: Tx, task: Task, key: string, now: Date): Promise<Saving | null> {
  const where = { status: "done", runnable: { taskId: task.id, key } };
  const row = await db.orm.training.findFirst({ where, include: { runnable: true } });
  if (!row) return null;
  const method = methodSchema.parse(row.runnable.method);
  const stages = method.kind === "cascade" ? method : undefined;
  const declared = task.evaluators.find((it) => it.key === key);
  const seen = stages && declared && (await countPassedOn(db, row.runnableId, declared));
  const { state, report } = toTraining(row);
  const expected = state.decidedShare ?? 1;
  const decidedShare = seen && seen.cases >= ENOUGH_TO_MEASURE ? 1 - seen.passedOn / seen.cases : expected;

  const isRival = (it: Task["evaluators"][number]) => it.key !== key && it.property === declared?.property;
  const against = task.evaluators.find((it) => isBlockingJudge(it) && isRival(it))?.key ?? stages?.then;
  const costOf = (judge: string | undefined) => meanCost(db, task, judge);
  const [before, first, second] = [
    await costOf(against),
    await costOf(stages?.first ?? key),
    await costOf(stages?.then),
  ];
  const recent = { taskId: task.id, day: { gt: new Date(dayBefore(now, RECENT_DAYS)) } };
  const casesAMonth = (await db.orm.caseDay.aggregate({ where: recent, _sum: { cases: true } }))._sum.cases ?? 0;
  const after = (first ?? embeddingCost(report)) + (1 - decidedShare) * (second ?? 0);
  const isKnown = before !== null && (!stages || second !== null);
  return {
    decidedShare,
    against: against ?? null,
    casesAMonth,
    usdAMonth: isKnown ? casesAMonth * (before - after) : null,
  };
}
