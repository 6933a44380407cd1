import type { Tx } from "@/lib/db";
import type { NewCase, NewVerdict } from "@/lib/schemas/evidence";
import { wakeHolds } from "../gate/wake-holds";
import { touchGold } from "../gold/touch-gold";
import { lockEvidence } from "../locks";
import { wakeRunnables } from "../runner/wake";
import { loadTask, type Task } from "../tasks/find-task";
import { arrayOf } from "../unnest";
import { insertEvidence } from "./insert-evidence";
import { refuseBatch } from "./objections";
import { digestCases, planCases, type PlannedCase } from "./plan-cases";
import { planVerdicts, type SentVerdict } from "./plan-verdicts";
import { storedCases } from "./stored-cases";

export type Batch = {
  cases?: NewCase[];
  verdicts?: NewVerdict[];
  /** `digestCases` of the cases, from a caller that made it before taking the connection and the task's lock. */
  digested?: PlannedCase[];
};

export function verdictsOf({ cases = [], verdicts = [] }: Batch): SentVerdict[] {
  const sent: SentVerdict[] = [];
  cases.forEach(({ id, verdicts: own }, at) =>
    own?.forEach((given, index) => sent.push({ path: `/cases/${at}/verdicts/${index}`, caseId: id, given })),
  );
  return sent.concat(verdicts.map((given, at) => ({ path: `/verdicts/${at}`, caseId: given.case, given })));
}

/** What writing a batch would do, and every objection to it. It only reads, so an import can check a file with it. */
export async function planEvidence(db: Tx, task: Task, batch: Batch, now: Date) {
  const ids = [...(batch.cases ?? []).map(({ id }) => id), ...(batch.verdicts ?? []).map((it) => it.case)];
  const known = await storedCases(db, task.id, ids);
  const cases = planCases(task, batch.cases ?? [], batch.digested ?? digestCases(batch.cases, now), known, now);
  const verdicts = await planVerdicts(db, task, verdictsOf(batch), known, now);
  return { known, cases, verdicts, objections: [...cases.objections, ...verdicts.objections] };
}

/** Writes a batch whole or not at all. The caller has checked who may. `known` holds each of its cases, by id. */
export async function writeEvidence(tx: Tx, taskName: string, batch: Batch, now: Date) {
  const task = await lockedTask(tx, taskName);
  const { known, cases, verdicts, objections } = await planEvidence(tx, task, batch, now);
  if (objections.length) throw refuseBatch(objections);
  const judgedLate = [...new Set(verdicts.created.map(({ subject }) => subject.id).filter(Boolean))];
  await insertEvidence(tx, task, cases.created, verdicts.created, now);
  for (const [id, configDigest] of verdicts.pins) await tx.evaluator.update({ where: { id }, data: { configDigest } });
  if (await anyDrawn(tx, judgedLate)) await touchGold(tx, task.id, judgedLate);
  await wakeHolds(tx, task, judgedLate);
  if (cases.created.length) await wakeRunnables(tx, task, "cases");
  return {
    known,
    cases: { created: cases.created.length, unchanged: cases.unchanged },
    verdicts: { created: verdicts.created.length, unchanged: verdicts.unchanged },
  };
}

/** The task is read after the wait for its lock, so that verdicts record the authority that holds as they land. */
async function lockedTask(tx: Tx, name: string) {
  const [, task] = await Promise.all([lockEvidence(tx, name), loadTask(tx, name)]);
  return task!;
}

async function anyDrawn(tx: Tx, caseIds: number[]) {
  if (!caseIds.length) return false;
  const rows = await tx.$queryRaw<
    unknown[]
  >`SELECT 1 FROM draws WHERE case_id = ANY(${arrayOf(caseIds, "int")}) LIMIT 1`;
  return rows.length > 0;
}
