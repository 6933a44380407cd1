// What the parts of one step of "Improve it" share.

import { evaluatorName } from "@/lib/common/evaluator-name";
import { formatMoney } from "@/lib/common/format";
import { conflict, invalid } from "@/lib/common/problem";
import type { JudgeMethod } from "@/lib/schemas/method";
import type { ImprovementProgress, StoredRound } from "@/lib/schemas/workbench";
import type { Task } from "@/lib/server/core/tasks/find-task";
import type { Db, Prisma, Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { Caller } from "@/lib/server/work/endpoints/call-endpoint";
import type { Failure } from "@/lib/server/work/endpoints/refusals";
import type { Runnable } from "@/lib/server/work/runner/find-runnable";
import { refuseIfOutdated } from "@/lib/server/work/runner/refuse-outdated";

export type Step = {
  db: Db;
  task: Task;
  now: Date;
  improvement: Prisma.ImprovementModel;
  rounds: StoredRound[];
  caller: Omit<Caller, "endpoint"> & { budget: { leftUsd: number } };
};

/** How a step ends. `commit` runs with the turn's passing on, and only if no one has stopped the improvement. */
export type StepResult = { done?: string; commit?: (tx: Tx) => Promise<StoredRound[]> };

/** The method of an LLM judge that is not registered, and could still be. */
export function improvableMethod(task: Task, runnable: Runnable): JudgeMethod {
  const { key, method, status } = runnable;
  if (method.kind !== "judge") throw invalid("not_a_judge", `${evaluatorName(key)} has no prompt to improve.`);
  if (status === "registered")
    throw conflict("not_a_draft", `${evaluatorName(key)} is registered. Make a new version of it, and improve that.`);
  refuseIfOutdated(task, runnable);
  return method;
}

/** Those of these cases that have not been erased, in the same order. */
export async function withText(db: Tx, caseIds: number[]): Promise<number[]> {
  const rows = await db.query<{ id: number }[]>`
    SELECT case_id AS id FROM case_texts WHERE case_id = ANY(${arrayOf(caseIds, "int")})`;
  const kept = new Set(rows.map(({ id }) => id));
  return caseIds.filter((id) => kept.has(id));
}

export async function showProgress({ db, improvement }: Step, progress: ImprovementProgress) {
  await db.orm.improvement.updateMany({ where: { id: improvement.id }, data: { progress } });
}

/** Called after each call, so that a restart does not forget what was spent. */
export async function countCost({ db, improvement }: Step, costUsd: number) {
  await db.orm.improvement.updateMany({ where: { id: improvement.id }, data: { costUsd: { increment: costUsd } } });
}

/** The problem that ends an improvement when a call could not be made. */
export function endedBy({ improvement }: Step, { kind, reason }: Failure) {
  const cap = `It stopped before it could pass a spending cap. Its own is ${formatMoney(improvement.capUsd)}.`;
  return conflict("no_answer", kind === "capped" ? `${cap} ${reason}` : reason);
}
