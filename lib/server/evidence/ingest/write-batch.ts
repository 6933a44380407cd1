import type { NewCase, NewVerdict } from "@/lib/schemas/ingest";
import { emit } from "@/lib/server/core/events/events";
import { noSuchTask, refuseIfArchived, selectTask, type Task } from "@/lib/server/core/tasks/find-task";
import { ClassLimit } from "@/lib/server/evidence/cases/class-limit";
import { lookUpCases, storedCases, type CaseFacts } from "@/lib/server/evidence/cases/stored-cases";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { noteNewInputs, selectSharedInput } from "@/lib/server/evidence/revisions/varied-inputs";
import { pipeline, type Tx } from "@/lib/server/platform/db";
import { ingestLock } from "@/lib/server/platform/db/locks";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import { refuseBatch } from "./batch-faults";
import { insertBatch } from "./insert-batch";
import { digestCases, planCases, type PlannedCase } from "./plan-cases";
import { planVerdicts, type SentVerdict } from "./plan-verdicts";
import { recordResentCases, recordResentVerdicts } from "./record-resends";

export type Batch = {
  cases?: NewCase[];
  verdicts?: NewVerdict[];
  /** `digestCases` of the cases, from a caller that made it before taking the connection and the task's lock. */
  digested?: PlannedCase[];
  /** The import that sends it. */
  importSeq?: number;
};

function verdictsOf({ cases = [], verdicts = [] }: Batch): SentVerdict[] {
  const sent: SentVerdict[] = [];
  cases.forEach(({ id, verdicts: own }, at) =>
    own?.forEach((given, index) => sent.push({ path: `/cases/${at}/verdicts/${index}`, caseId: id, given })),
  );
  return sent.concat(verdicts.map((given, at) => ({ path: `/verdicts/${at}`, caseId: given.case, given })));
}

const caseIdsIn = ({ cases = [], verdicts = [] }: Batch) =>
  cases.map(({ id }) => id).concat(verdicts.map((it) => it.case));

/** What writing a batch would do, and every fault in it. It only reads, so an import can check a file with it. */
export const planBatch = async (db: Tx, task: Task, batch: Batch, now: Date) =>
  plan(db, task, batch, await storedCases(db, task.id, caseIdsIn(batch)), now);

async function plan(db: Tx, task: Task, batch: Batch, known: Map<string, CaseFacts>, now: Date) {
  const cases = planCases(task, batch.cases ?? [], batch.digested ?? digestCases(batch.cases, now), known, now);
  const sentVerdicts = verdictsOf(batch);
  const verdicts = await planVerdicts(db, task, sentVerdicts, known, now);
  const limit = await new ClassLimit(task).lookUp(db, batch.cases ?? []);
  const pastLimit = (batch.cases ?? []).flatMap((it, at) => {
    const refusal = limit.refusalOf(it);
    return refusal ? { ...refusal, path: `/cases/${at}/class` } : [];
  });
  return { cases, verdicts, sentVerdicts, faults: [...cases.faults, ...pastLimit, ...verdicts.faults] };
}

export type WrittenBatch = Awaited<ReturnType<typeof writeBatch>>;

/** Writes a batch whole or not at all. The caller has checked who may. `known` holds each of its cases, by id. */
export async function writeBatch(tx: Tx, { id, name }: Pick<Task, "id" | "name">, batch: Batch, now: Date) {
  // The task is read after the wait for its lock, so that verdicts record the authority that holds as they land.
  const [, current, { known, rowIds }, sharedInput] = await pipeline(tx, [
    ingestLock(name),
    selectTask(name),
    lookUpCases(id, caseIdsIn(batch), batch.cases?.length ?? 0),
    selectSharedInput(id),
  ]);
  if (current?.id !== id) throw noSuchTask(name);
  const task = current;
  refuseIfArchived(task);
  const { cases, verdicts, sentVerdicts, faults } = await plan(tx, task, batch, known, now);
  if (faults.length) throw refuseBatch(faults);
  const judgedLate = [...new Set(verdicts.created.map(({ subject }) => subject.id).filter(Boolean))];
  const { importSeq } = batch;
  if (cases.unchanged) await recordResentCases(tx, importSeq ?? 0, batch.cases!, known);
  if (verdicts.unchanged) await recordResentVerdicts(tx, task, importSeq ?? 0, sentVerdicts, known);
  cases.created.forEach((it, at) => (it.id = rowIds[at]!));
  await insertBatch(tx, task, cases.created, verdicts.created, { receivedAt: now, importSeq });
  for (const [id, configDigest] of verdicts.pins)
    await tx.orm.evaluator.update({ where: { id }, data: { configDigest } });
  await noteNewInputs(
    tx,
    id,
    sharedInput,
    cases.created.map((it) => it.inputDigest),
  );
  if (await anyDrawn(tx, judgedLate)) await bumpGoldRevision(tx, task.id, judgedLate);
  if (cases.created.length) await emit(tx, "cases.stored", { task, texts: cases.created.map(({ text }) => text) });
  if (judgedLate.length) await emit(tx, "verdicts.added", { task, caseIds: judgedLate, now });
  return {
    known,
    created: { cases: cases.created, verdicts: verdicts.created },
    cases: { created: cases.created.length, unchanged: cases.unchanged },
    verdicts: { created: verdicts.created.length, unchanged: verdicts.unchanged },
  };
}

async function anyDrawn(tx: Tx, caseIds: number[]) {
  if (!caseIds.length) return false;
  const rows = await tx.query<unknown[]>`SELECT 1 FROM draws WHERE case_id = ANY(${arrayOf(caseIds, "int")}) LIMIT 1`;
  return rows.length > 0;
}
