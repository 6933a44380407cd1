import { groupBy } from "@/lib/common/collections";
import { storedString } from "@/lib/schemas/stored";
import type { DraftMistake } from "@/lib/schemas/workbench";
import { caseContent } from "@/lib/server/evidence/cases/find-case";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";
import type { Runnable } from "@/lib/server/work/runner/find-runnable";
import { readSubjects } from "@/lib/server/work/runner/read-subjects";
import { parseJudgement } from "@/lib/server/work/runner/store-judgements";
import type { Judged } from "./read-trial";

/** The id that each case was sent with, and the judge's reason in its last attempt. */
export async function withReasons<Row extends Judged>(db: Tx, { id: runnableId, declared }: Runnable, rows: Row[]) {
  const caseIds = { in: rows.map((it) => it.caseId) };
  const orderBy = { attempt: "asc" } as const;
  const reasons = new Map(
    declared
      ? (await db.orm.verdictText.findMany({ where: { caseId: caseIds, evaluatorId: declared.id }, orderBy })).map(
          (it) => [it.caseId, storedString(it.reason)],
        )
      : (await db.orm.draftVerdictText.findMany({ where: { caseId: caseIds, runnableId }, orderBy })).map((it) => [
          it.caseId,
          parseJudgement(it.judgement).reason ?? null,
        ]),
  );
  const cases = await db.orm.case.findMany({ where: { id: caseIds }, select: { id: true, externalId: true } });
  const ids = new Map(cases.map((it) => [it.id, it.externalId]));
  return rows.map((row) => ({ ...row, id: ids.get(row.caseId)!, reason: reasons.get(row.caseId) ?? null }));
}

type Said = { caseId: number; verdict: string; tags: string[]; reason: string | null };

/** All that helps to understand a mistake: the case, what people wrote of it, and the judge's reason. */
export async function describeMistakes(db: Tx, runnable: Runnable, rows: Judged[]): Promise<DraftMistake[]> {
  const caseIds = rows.map((it) => it.caseId);
  const subjects = await readSubjects(db, caseIds);
  const labels = await db.query<Said[]>`
    SELECT l.case_id AS "caseId", l.verdict, l.tags, (SELECT reason FROM label_texts WHERE label_id = l.id) AS reason
    FROM working_labels l WHERE l.case_id = ANY(${arrayOf(caseIds, "int")}) AND l.property = ${runnable.identity.property}
    ORDER BY l.adjudication DESC, l.id`;
  const labelsOf = groupBy(labels, (it) => it.caseId);
  return (await withReasons(db, runnable, rows)).map(({ caseId, id, gold, verdict, reason }) => {
    // A note that argues for an answer which was overruled would teach the wrong lesson.
    const said = (labelsOf.get(caseId) ?? []).filter((it) => it.verdict === gold);
    const { input, output, reference, intent, evidence } = subjects.get(caseId) ?? caseContent(null);
    return {
      id,
      content: { input, output, reference, intent, evidence, erased: !subjects.has(caseId) },
      gold,
      notes: [...new Set(said.flatMap((it) => storedString(it.reason) || []))],
      tags: [...new Set(said.flatMap((it) => it.tags))],
      verdict,
      reason,
    };
  });
}
