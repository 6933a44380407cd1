import { chunks } from "@/lib/common/collections";
import { readEvidence } from "@/lib/rules/ledger/upgrade";
import type { Proposal } from "@/lib/schemas/motion-evidence";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import type { ImportRow } from "@/lib/server/work/imports/find-imports";
import {
  casesOfImport,
  casesThatGo,
  isOthersVerdict,
  isOwnLabel,
  loadUndone,
  ofCases,
  PAGE,
  rulesOnOwnLabel,
  verdictGoes,
  without,
} from "./imported-rows";
import type { Planner } from "./plan";

type VerdictCount = { evaluatorId: number; others: boolean; all: number; first: number; caseIds: number[] };
type LabelCount = { evaluatorId: number; property: string; by: string | null; ids: number[]; replaced: number };

const add = <Key>(counts: Map<Key, number>, key: Key, more: number) => counts.set(key, (counts.get(key) ?? 0) + more);

export type Survey = Awaited<ReturnType<typeof surveyImport>>;

/** Counts all that undoing an import would remove, other people's work included, a page of cases at a time. */
export async function surveyImport({ db, task }: Planner, row: ImportRow) {
  const undone = await loadUndone(db, task.id, row);
  const decisions = await loadDecisions(db, task.id, row.createdAt);
  const survey = {
    cases: 0,
    /** Cases that it brought and that stay. */
    kept: 0,
    verdicts: 0,
    labels: 0,
    /** Labels that it had superseded, and that count again. */
    revived: 0,
    /** Each of these is by evaluator. */
    casesJudged: new Map<number, number>(),
    othersVerdicts: new Map<number, number>(),
    labelsUnder: new Map<number, number>(),
    /** By the name of the person or the file. */
    othersLabels: new Map<string, number>(),
    /** Notes and tags that people put on the cases that go, outside any label. */
    caseNotes: 0,
    caseTags: 0,
    properties: new Set<string>(),
    decisions: new Set<number>(),
  };

  for (const page of chunks(await casesOfImport(db, row.seq), PAGE)) {
    const gone = await casesThatGo(db, undone, page, true);
    const staying = without(page, gone);
    const [{ kept }] = await db.query<[{ kept: number }]>`
      SELECT count(*)::int AS kept FROM ${ofCases("cases", "c", staying, "id")} WHERE c.import_seq = ${row.seq}`;
    const verdicts = await db.query<VerdictCount[]>`
      SELECT evaluator_id AS "evaluatorId", ${isOthersVerdict(undone, "v")} AS others, count(*)::int AS "all",
        count(*) FILTER (WHERE attempt = 1)::int AS first,
        ${decisions.length ? Prisma.sql`array_agg(case_id)` : Prisma.sql`'{}'::int[]`} AS "caseIds"
      FROM (SELECT v.* FROM ${ofCases("verdicts", "v", gone)} UNION ALL
        SELECT v.* FROM ${ofCases("verdicts", "v", staying)} WHERE ${verdictGoes(undone, true)}) v GROUP BY 1, 2`;
    const labels = await db.query<LabelCount[]>`
      SELECT evaluator_id AS "evaluatorId", property, CASE WHEN NOT ${isOwnLabel(undone)} THEN coalesce(
          (SELECT 'from ' || file_name FROM imports WHERE id = l.import_id AND id <> ${row.id}),
          CASE WHEN l.import_id IS NULL THEN (SELECT 'by ' || name FROM users WHERE id = l.user_id) END,
          'from another import') END AS "by",
        array_agg(id) AS ids, count(supersedes_id) FILTER (WHERE stays)::int AS replaced
      FROM (SELECT l.*, false AS stays FROM ${ofCases("labels", "l", gone)} UNION ALL
        SELECT l.*, true FROM ${ofCases("labels", "l", staying)} WHERE ${isOwnLabel(undone)} OR ${rulesOnOwnLabel(undone)}) l GROUP BY 1, 2, 3`;

    const [{ notes, tags }] = await db.query<[{ notes: number; tags: number }]>`
      SELECT (SELECT count(*)::int FROM ${ofCases("note_texts", "n", gone)}) AS notes,
        (SELECT count(*)::int FROM ${ofCases("case_tags", "t", gone)}) AS tags`;

    survey.cases += gone.length;
    survey.caseNotes += notes;
    survey.caseTags += tags;
    survey.kept += kept;
    for (const { evaluatorId, others, all, first } of verdicts) {
      survey.verdicts += all;
      add(survey.casesJudged, evaluatorId, first);
      if (others) add(survey.othersVerdicts, evaluatorId, all);
    }
    for (const { evaluatorId, property, by, ids, replaced } of labels) {
      survey.labels += ids.length;
      survey.revived += replaced;
      survey.properties.add(property);
      add(survey.labelsUnder, evaluatorId, ids.length);
      if (by !== null) add(survey.othersLabels, by, ids.length);
    }
    if (!decisions.length) continue;

    const names = await db.query<{ id: number; name: string; isTrial: boolean }[]>`
      SELECT c.id, c.external_id AS name, c.scenario IS NOT NULL AS "isTrial" FROM ${ofCases("cases", "c", page, "id")}`;
    const byId = new Map(names.map((it) => [it.id, it]));
    for (const decision of decisions) {
      const isCited = (id: number) =>
        decision.cases.has(byId.get(id)!.name) || (decision.ranSuite && byId.get(id)!.isTrial);
      const wasRead = (id: number) => decision.names(task.evaluators.find((it) => it.id === id)?.key);
      if (
        gone.some(isCited) ||
        labels.some(({ ids }) => ids.some((id) => decision.labels.has(id))) ||
        verdicts.some(({ evaluatorId, caseIds }) => wasRead(evaluatorId) && caseIds.some(isCited))
      )
        survey.decisions.add(decision.id);
    }
  }
  return survey;
}

/** The kinds of motion whose evidence names no label, case or trial. */
const CITING_NOTHING: Proposal["kind"][] = ["mend", "policy", "rubric", "declaration", "void"];

/** What each decision since a time rested on. An open motion is not one: its checks will run again. */
export async function loadDecisions(db: Tx, taskId: number, since: Date) {
  const motions = await db.orm.motion.findMany({
    where: {
      taskId,
      status: { in: ["approved", "rejected"] },
      closedAt: { gte: since },
      kind: { notIn: CITING_NOTHING },
    },
    orderBy: { id: "asc" },
  });
  const decisions = [];
  for (const { id, citedLabels, evidenceSha256, recheckSha256 } of motions) {
    const where = { sha256: { in: [evidenceSha256, recheckSha256 ?? evidenceSha256] } };
    const frozen = (await db.orm.motionEvidence.findMany({ where })).map(({ body }) => readEvidence(JSON.parse(body)));
    const factsText = JSON.stringify(frozen.map(({ facts }) => facts));
    decisions.push({
      id,
      labels: new Set(citedLabels),
      cases: new Set(frozen.flatMap(({ cited }) => cited.cases)),
      ranSuite: frozen.some(({ facts }) => "suite" in facts && facts.suite !== null),
      names: (key: string | undefined) => key !== undefined && factsText.includes(JSON.stringify(key)),
    });
  }
  return decisions;
}
