import { groupBy } from "@/lib/common/collections";
import { SYSTEM } from "@/lib/rules/permissions";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { drawImported } from "@/lib/server/evidence/samples/draw-imported";
import { scanSides } from "@/lib/server/evidence/samples/scan-cases";
import { loadSamples, type StoredSample } from "@/lib/server/evidence/samples/store";
import type { Db, Tx } from "@/lib/server/platform/db";
import { mappingOf, type ImportRow } from "@/lib/server/work/imports/find-imports";
import { casesOfImport, ofCases } from "./imported-rows";
import { mendSamples, withoutJudges } from "./mend-samples";

/**
 * Takes an import's rounds, and the cases that go, out of the samples. A later import may have extended its sample
 * where it would have made one of its own, so then the later imports' rounds are taken out too, and drawn again. It is
 * one transaction, so that no status is ever computed from half of that.
 */
export async function undoSamples(tx: Tx, task: Task, row: ImportRow, lastCaseId: number, gone: Set<number>) {
  const rounds = await tx.query<{ sampleId: number; round: number; importId: string; seq: number; at: string }[]>`
    SELECT r.sample_id AS "sampleId", r.round, r.import_id AS "importId", i.seq, s.rounds -> r.round ->> 'at' AS at
    FROM samples s JOIN sample_rounds r ON r.sample_id = s.id JOIN imports i ON i.id = r.import_id
    WHERE s.task_id = ${task.id} AND i.seq >= ${row.seq}`;
  const own = rounds.filter(({ seq }) => seq === row.seq);
  const candidates = await tx.orm.import.findMany({
    where: { task: task.name, seq: { gt: row.seq }, status: "done" },
    orderBy: { seq: "asc" },
  });
  const random = candidates.filter((it) => mappingOf(it).selection === "random");
  const overlaps = await tx.query<unknown[]>`SELECT 1 FROM import_chunks
    WHERE import_seq = ANY(${random.map(({ seq }) => seq)}::int[]) AND case_ids[1] <= ${lastCaseId} LIMIT 1`;
  const sharesSample = rounds.some((it) => it.seq > row.seq && own.some(({ sampleId }) => sampleId === it.sampleId));
  const later = own.length && (overlaps.length || sharesSample) ? random : [];

  const roundsOf = (imports: ImportRow[]) => (sample: StoredSample) =>
    rounds
      .filter((it) => it.sampleId === sample.id && imports.some(({ id }) => id === it.importId))
      .map((it) => it.round);
  await mendSamples(tx, task, { rounds: roundsOf([row]), ifLast: roundsOf(later), isGone: (id) => gone.has(id) });
  await tx.orm.sample.updateMany({ where: { taskId: task.id, importId: row.id }, data: { importId: null } });

  const db: Db = { ...tx, transaction: (work) => work(db), disconnect: async () => undefined };
  for (const { id: importId, seq, createdAt } of later) {
    const now = new Date(rounds.find((it) => it.seq === seq)?.at ?? createdAt);
    const caseIds = await existingCases(
      tx,
      (await casesOfImport(tx, seq)).filter((id) => !gone.has(id)),
    );
    const labels = await tx.query<{ caseId: number; property: string }[]>`
      SELECT l.case_id AS "caseId", l.property FROM ${ofCases("labels", "l", caseIds)}
      WHERE (l.import_id = ${importId} OR EXISTS (SELECT FROM label_resends WHERE label_id = l.id AND import_id = ${importId}))
        AND NOT EXISTS (SELECT FROM label_voids WHERE label_id = l.id) ORDER BY l.id`;
    for (const [property, given] of groupBy(labels, (it) => it.property)) {
      const labelledIds = given.map(({ caseId }) => caseId);
      await drawImported({ db, now, actor: SYSTEM }, task, {
        property,
        importId,
        caseIds,
        labelledIds,
        replayed: true,
      });
    }
  }
}

export async function existingCases(db: Tx, caseIds: number[]) {
  const [{ ids }] = await db.query<[{ ids: number[] }]>`
    SELECT ARRAY(SELECT c.id FROM ${ofCases("cases", "c", caseIds, "id")}) AS ids`;
  return ids;
}

/** Strata that followed verdicts which are now gone stay as strata, and no longer pass for that judge's. */
export async function forgetRemovedVerdicts(tx: Tx, task: Task, keys: string[]) {
  const rows = await tx.query<{ property: string }[]>`
    SELECT DISTINCT property FROM samples WHERE task_id = ${task.id} AND strata -> 0 -> 'verdicts' ?| ${keys}::text[]`;
  const evaluators = await tx.orm.evaluator.findMany({ where: { taskId: task.id, key: { in: keys } } });
  for (const { id, frame } of await loadSamples(
    tx,
    task,
    rows.map(({ property }) => property),
  )) {
    const lost: string[] = [];
    for (const { id: evaluatorId, key } of evaluators.filter((it) => it.key in frame.strata[0]!.verdicts))
      if ((await scanSides(tx, evaluatorId, frame.ids)).includes(undefined)) lost.push(key);
    const { strata } = withoutJudges(frame, (key) => lost.includes(key));
    if (lost.length) await tx.orm.sample.updateMany({ where: { id }, data: { strata } });
  }
}
