import { entry, groupBy } from "@/lib/common/collections";
import type { TracedEvaluation } from "@/lib/importers/otlp/read-evaluation";
import { toOutcome, type NewVerdict } from "@/lib/schemas/ingest";
import type { Task } from "@/lib/server/core/tasks/find-task";
import { storedCases } from "@/lib/server/evidence/cases/stored-cases";
import { writeBatch } from "@/lib/server/evidence/ingest/write-batch";
import type { Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

/** A verdict that has yet to find its case and its attempt's number. */
export type UnmatchedVerdict = Pick<TracedEvaluation, "subjects" | "score" | "reason" | "at"> & {
  verdict: NewVerdict["verdict"];
  evaluator: string;
};

type Subject = { id: number; externalId: string; occurredAt: Date };
type Attempt = { caseId: number; evaluator: string; claimed: string; at: Date };

/**
 * Writes each verdict whose case is known as its next attempt, and gives back the others. Exporters retry, so one with
 * the time and the result of a stored attempt is taken for that attempt. The caller holds the task's ingest lock.
 */
export async function joinVerdicts(
  tx: Tx,
  task: Task,
  unmatched: UnmatchedVerdict[],
  now: Date,
): Promise<UnmatchedVerdict[]> {
  const declared = unmatched.filter(({ evaluator }) => task.evaluators.some(({ key }) => key === evaluator));
  if (!declared.length) return [];
  const known = await findSubjects(tx, task.id, [...new Set(declared.flatMap(({ subjects }) => subjects))]);
  const histories = groupBy(await storedAttempts(tx, [...known.values()]), (it) => `${it.caseId} ${it.evaluator}`);
  const mark = ({ caseId, evaluator, claimed, at }: Attempt) => `${caseId} ${evaluator} ${claimed} ${at.getTime()}`;
  const seen = new Set([...histories.values()].flat().map(mark));

  const early: UnmatchedVerdict[] = [];
  const verdicts: NewVerdict[] = [];
  for (const given of declared.sort((a, b) => (a.at?.getTime() ?? 0) - (b.at?.getTime() ?? 0))) {
    const { subjects, ...fields } = given;
    const subject = subjects.map((name) => known.get(name)).find(Boolean);
    if (!subject) {
      early.push(given);
      continue;
    }
    const { evaluator, verdict, at } = given;
    const attempt = { caseId: subject.id, evaluator, claimed: toOutcome(verdict), at: at ?? subject.occurredAt };
    if (seen.has(mark(attempt))) continue;
    seen.add(mark(attempt));
    const number = entry(histories, `${subject.id} ${evaluator}`, () => []).push(attempt);
    verdicts.push({ ...fields, case: subject.externalId, attempt: number });
  }
  if (verdicts.length) await writeBatch(tx, task, { verdicts }, now);
  return early;
}

/** The cases that these names stand for. A case's own id goes ahead of another's alias. */
export async function findSubjects(tx: Tx, taskId: number, names: string[]) {
  const aliased = await tx.query<(Subject & { alias: string })[]>`
    SELECT wanted.alias, c.id, c.external_id AS "externalId", c.occurred_at AS "occurredAt"
    FROM unnest(${arrayOf(names, "text")}) AS wanted(alias),
      LATERAL (SELECT case_id FROM case_aliases WHERE alias = wanted.alias AND task_id = ${taskId} OFFSET 0) a,
      LATERAL (SELECT * FROM cases WHERE id = a.case_id OFFSET 0) c`;
  const own = await storedCases(tx, taskId, names);
  return new Map<string, Subject>([...aliased.map((row) => [row.alias, row] as const), ...own]);
}

/**
 * The stored attempts with the verdict that each claimed. One that has criteria was derived from a bare pass, the only
 * verdict that is.
 */
function storedAttempts(tx: Tx, subjects: Subject[]) {
  return tx.query<Attempt[]>`
    SELECT v.case_id AS "caseId", e.key AS evaluator, v.at,
      CASE WHEN v.criteria IS NULL THEN v.verdict::text ELSE 'pass' END AS claimed
    FROM unnest(${arrayOf([...new Set(subjects.map(({ id }) => id))], "int")}) AS wanted(id),
      LATERAL (SELECT * FROM verdicts WHERE case_id = wanted.id OFFSET 0) v JOIN evaluators e ON e.id = v.evaluator_id`;
}
