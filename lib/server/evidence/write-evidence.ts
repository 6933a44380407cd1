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
import { lookUpCases, storedCases, type CaseFacts } from "./stored-cases";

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

const caseIdsIn = ({ cases = [], verdicts = [] }: Batch) =>
  cases.map(({ id }) => id).concat(verdicts.map((it) => it.case));

/** What writing a batch would do, and every objection to it. It only reads, so an import can check a file with it. */
export const planEvidence = async (db: Tx, task: Task, batch: Batch, now: Date) =>
  plan(db, task, batch, await storedCases(db, task.id, caseIdsIn(batch)), now);

async function plan(db: Tx, task: Task, batch: Batch, known: Map<string, CaseFacts>, now: Date) {
  const cases = planCases(task, batch.cases ?? [], batch.digested ?? digestCases(batch.cases, now), known, now);
  const verdicts = await planVerdicts(db, task, verdictsOf(batch), known, now);
  return { cases, verdicts, objections: [...cases.objections, ...verdicts.objections] };
}

/** Writes a batch whole or not at all. The caller has checked who may. `known` holds each of its cases, by id. */
export async function writeEvidence(tx: Tx, { id, name }: Pick<Task, "id" | "name">, batch: Batch, now: Date) {
  // The task is read after the wait for its lock, so that verdicts record the authority that holds as they land.
  const [, current, { known, rowIds }] = await Promise.all([
    lockEvidence(tx, name),
    loadTask(tx, name),
    lookUpCases(tx, id, caseIdsIn(batch), batch.cases?.length ?? 0),
  ]);
  const task = current!;
  const { cases, verdicts, objections } = await plan(tx, task, batch, known, now);
  if (objections.length) throw refuseBatch(objections);
  const judgedLate = [...new Set(verdicts.created.map(({ subject }) => subject.id).filter(Boolean))];
  cases.created.forEach((it, at) => (it.id = rowIds[at]!));
  await Promise.all([
    insertEvidence(tx, task, cases.created, verdicts.created, now),
    cases.created.length && wakeRunnables(tx, task, "cases"),
  ]);
  for (const [id, configDigest] of verdicts.pins) await tx.evaluator.update({ where: { id }, data: { configDigest } });
  if (await anyDrawn(tx, judgedLate)) await touchGold(tx, task.id, judgedLate);
  await wakeHolds(tx, task, judgedLate);
  return {
    known,
    cases: { created: cases.created.length, unchanged: cases.unchanged },
    verdicts: { created: verdicts.created.length, unchanged: verdicts.unchanged },
  };
}

async function anyDrawn(tx: Tx, caseIds: number[]) {
  if (!caseIds.length) return false;
  const rows = await tx.$queryRaw<
    unknown[]
  >`SELECT 1 FROM draws WHERE case_id = ANY(${arrayOf(caseIds, "int")}) LIMIT 1`;
  return rows.length > 0;
}
