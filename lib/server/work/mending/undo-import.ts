import { firstWhere } from "@/lib/common/binary-search";
import { chunks } from "@/lib/common/collections";
import type { RecordOf } from "@/lib/schemas/ledger";
import { closeAlerts } from "@/lib/server/core/alerts/close-alerts";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { bumpGoldRevision } from "@/lib/server/evidence/revisions/gold-revision";
import { recountInputs } from "@/lib/server/evidence/revisions/varied-inputs";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { lockCasesInReview } from "@/lib/server/platform/db/locks";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { ImportRow } from "@/lib/server/work/imports/find-imports";
import { deleteRows, type Dependents } from "./dependent-rows";
import {
  casesOfImport,
  casesThatGo,
  loadUndone,
  ofCases,
  PAGE,
  verdictGoes,
  without,
  type Undone,
} from "./imported-rows";
import { mendSamples } from "./mend-samples";
import { removeDerivedVerdicts } from "./remove-derived";
import { removeLabels } from "./remove-labels";
import { dropEmptyDays, removeVerdicts, rollDownCases } from "./remove-verdicts";
import { markMended, type StepContext, type Steps } from "./steps";
import { undoAttestations } from "./undo-attestations";
import { existingCases, forgetRemovedVerdicts, undoSamples } from "./undo-samples";

type Event = RecordOf<"import.undone">["event"];

/** The samples go first, so that the import's labels stop counting at once. Its rows then go a page of cases a step. */
export async function undoSteps(db: Tx, taskId: number, event: Event, dependents: Dependents): Promise<Steps> {
  const row = await db.orm.import.findUniqueOrThrow({ where: { id: event.import } });
  const undone = await loadUndone(db, taskId, row);
  const caseIds = await casesOfImport(db, row.seq);
  const gone = new Set<number>();
  for (const page of chunks(caseIds, PAGE)) {
    const left = await existingCases(db, page);
    for (const id of [...without(page, left), ...(await casesThatGo(db, undone, left, true))]) gone.add(id);
  }
  return [
    ({ tx, task }) => undoSamples(tx, task, row, caseIds.at(-1) ?? 0, gone),
    async (step) => {
      const start = firstWhere(caseIds.length, (at) => caseIds[at]! > step.cursor);
      const page = caseIds.slice(start, start + PAGE);
      await undoPage(step, undone, page, event.discardWork, dependents);
      return start + PAGE < caseIds.length ? page.at(-1) : undefined;
    },
    async (step) => {
      // A sample that was drawn while the undo ran may cover cases that have gone since.
      await mendSamples(step.tx, step.task, { isGone: (id) => gone.has(id) });
      await tidyUp(step, row, event, dependents);
    },
  ];
}

async function undoPage(
  { tx, task }: StepContext,
  undone: Undone,
  page: number[],
  discard: boolean,
  dependents: Dependents,
) {
  await lockCasesInReview(tx, page);
  const gone = await casesThatGo(tx, undone, page, discard);
  const staying = without(page, gone);
  await removeVerdicts(tx, gone, Prisma.sql`true`);
  const changed = await removeVerdicts(tx, staying, verdictGoes(undone, discard));
  await removeDerivedVerdicts(tx, task, undone, changed);
  await passOnResent(tx, undone, staying);
  await rollDownCases(tx, task.id, gone);
  // A tally that is not cached is counted from the verdicts, and cached again by the next write.
  await tx.execute`DELETE FROM crowded_subjects WHERE task_id = ${task.id} AND subject_digest = ANY(ARRAY(
    SELECT encode(c.subject_digest, 'hex') FROM ${ofCases("cases", "c", [...gone, ...changed], "id")}))`;
  const goneIds = arrayOf(gone, "int");
  await tx.execute`DELETE FROM paa_records WHERE task_id = ${task.id}
    AND subject_id = ANY(ARRAY(SELECT external_id FROM cases WHERE id = ANY(${goneIds})))`;

  // The task's reviewers wait from here until the step ends.
  await bumpGoldRevision(tx, task.id, changed);
  await removeLabels(tx, { task, importId: undone.id, dependents, gone, staying });
  if (await tx.execute`DELETE FROM draws WHERE case_id = ANY(${goneIds})`) await markMended(tx, task);
  await deleteRows(tx, dependents, "cases", "id", goneIds);
}

/** What stays of the import passes to the next import that sent it, or to no import if the API did. */
async function passOnResent(tx: Tx, { seq }: Undone, caseIds: number[]) {
  if (!caseIds.length) return;
  const ids = arrayOf(caseIds, "int");
  await tx.execute`DELETE FROM resends WHERE case_id = ANY(${ids}) AND import_seq = ${seq}`;
  const heirOf = (key: Prisma.Sql) =>
    Prisma.sql`(SELECT nullif(min(r.import_seq), 0) FROM resends r WHERE (r.case_id, r.evaluator_id, r.attempt) = (${key}))`;
  await tx.execute`
    WITH kept_cases AS (UPDATE cases c SET import_seq = ${heirOf(Prisma.sql`c.id, 0, 0`)}
      WHERE id = ANY(${ids}) AND import_seq = ${seq} RETURNING id, 0, 0, import_seq),
    kept_verdicts AS (UPDATE verdicts v SET import_seq = ${heirOf(Prisma.sql`v.case_id, v.evaluator_id, v.attempt`)}
      WHERE case_id = ANY(${ids}) AND import_seq = ${seq} RETURNING case_id, evaluator_id, attempt, import_seq)
    DELETE FROM resends WHERE case_id = ANY(${ids}) AND (case_id, evaluator_id, attempt, import_seq) IN (
      SELECT * FROM kept_verdicts UNION ALL SELECT * FROM kept_cases)`;
}

async function tidyUp(
  { tx, task, now }: StepContext,
  row: ImportRow,
  { affected, removed }: Event,
  dependents: Dependents,
) {
  const taskId = task.id;
  await dropEmptyDays(tx, taskId);
  await recountInputs(tx, taskId);
  await tx.orm.disagreement.deleteMany({ where: { taskId, overlapped: 0 } });
  await forgetRemovedVerdicts(tx, task, affected);
  // An alarm or an alert that the rest of the evidence bears out is raised again.
  const since = { gte: row.createdAt };
  await tx.orm.driftAlarm.deleteMany({ where: { evaluator: { taskId, key: { in: affected } }, raisedAt: since } });
  const because = "An import was undone. The alert opens again if the rest of the evidence bears it out.";
  await closeAlerts(tx, { task, now }, { evaluator: { in: [...affected, ...removed] }, openedAt: since }, { because });
  await tx.orm.alert.deleteMany({ where: { taskId, evaluator: { in: removed }, openedAt: since } });
  await undoAttestations(tx, task, row.id);
  await removeEvaluators(tx, task, row, dependents);
  await tx.orm.importChunk.deleteMany({ where: { importSeq: row.seq } });
  await tx.orm.import.updateMany({ where: { id: row.id }, data: { status: "undone" } });
}

/** An evaluator that the import declared goes if it is undeclared and unused, and else passes to the next import of it. */
async function removeEvaluators(tx: Tx, task: Task, row: ImportRow, dependents: Dependents) {
  for (const { id } of await tx.orm.evaluator.findMany({ where: { taskId: task.id, importId: row.id } })) {
    const isUsed =
      task.evaluators.some((it) => it.id === id) ||
      (await tx.orm.verdictDay.findFirst({ where: { evaluatorId: id } })) ||
      (await tx.orm.label.findFirst({ where: { taskId: task.id, evaluatorId: id }, select: { id: true } }));
    if (!isUsed) {
      await deleteRows(tx, dependents, "evaluators", "id", arrayOf([id], "int"));
      continue;
    }
    const [heir] = await tx.query<{ importId: string; registeredAt: Date }[]>`
      SELECT id AS "importId", created_at AS "registeredAt" FROM imports i
      WHERE task = ${task.name} AND seq > ${row.seq} AND EXISTS (
        SELECT FROM import_chunks k, unnest(k.case_ids) AS sent(id) WHERE k.import_seq = i.seq AND (
          EXISTS (SELECT FROM verdicts v WHERE (v.case_id, v.evaluator_id, v.import_seq) = (sent.id, ${id}, i.seq) OFFSET 0)
          OR EXISTS (SELECT FROM labels l WHERE (l.case_id, l.evaluator_id, l.import_id) = (sent.id, ${id}, i.id) OFFSET 0)))
      ORDER BY seq LIMIT 1`;
    await tx.orm.evaluator.updateMany({ where: { id }, data: heir ?? { importId: null } });
  }
}
