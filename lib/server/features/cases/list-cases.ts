import { countVerdicts } from "@/lib/rules/case-sets";
import type { CaseCount, CaseCountQuery, CaseFilter, CaseQuery, CaseSummary } from "@/lib/schemas/case-list";
import { findEvaluator, type Task } from "@/lib/server/core/tasks/find-task";
import { taskOperation, type TaskContext } from "@/lib/server/core/tasks/task-operation";
import { preview, previewCases } from "@/lib/server/evidence/cases/preview";
import { raterNames } from "@/lib/server/evidence/gold/rater-names";
import { raterOf } from "@/lib/server/evidence/gold/readers";
import { sumVerdicts } from "@/lib/server/evidence/traffic/sum-verdicts";
import { selectCases } from "./filter-cases";
import { readCases, tagsOf, type CaseRow } from "./read-cases";
import { scanCases } from "./scan-cases";

/** One request looks at about this many cases, and then answers with what it has found. */
const MAX_SCANNED = 40_000;
const PREVIEW_LENGTH = 300;

export const listCases = taskOperation("cases.read", async (context, { cursor, limit, ...filter }: CaseQuery) => {
  const selection = await selectCases(context, filter);
  let found: number[] = [];
  let next: number | null = null;
  for await (const step of scanCases(context.db, selection, cursor)) {
    found = found.concat(step.ids);
    next = found.length > limit ? found[limit - 1]! : step.cursor;
    if (found.length > limit || step.scanned >= MAX_SCANNED) break;
  }
  const clipped = await readCases(context.db, found.slice(0, limit), selection.visibility, PREVIEW_LENGTH);
  const rows = await previewCases(context.db, clipped, PREVIEW_LENGTH);
  const nameOf = await raterNames(context.db);
  return {
    cases: rows.map((row) => summarise(context.task, row, selection.visibility.gold, nameOf)),
    nextCursor: next === null ? null : String(next),
  };
});

export const countCases = taskOperation("cases.read", async (context, query: CaseCountQuery): Promise<CaseCount> => {
  const { cursor: after, upTo = Infinity, ...filter } = query;
  const selection = await selectCases(context, filter);
  const mustScan = after || (selection.visibility.held.size && filter.evaluator);
  let count = mustScan ? null : await countFromRollups(context, filter);
  if (count !== null) return { count, exact: true };
  count = 0;
  for await (const { ids, scanned, cursor } of scanCases(context.db, selection, after)) {
    count += ids.length;
    if (cursor !== null && (scanned >= MAX_SCANNED || count >= upTo)) return { count, exact: false };
  }
  return { count, exact: true };
});

/** Null for a filter that the daily sums cannot answer. */
async function countFromRollups({ db, task }: TaskContext, filter: CaseFilter) {
  const { class: name, scope, worker, from, to, evaluator, verdict, property: _, ...rest } = filter;
  if (Object.values(rest).some((value) => value || value === 0)) return null;
  if (evaluator) {
    const [sums] = await sumVerdicts(db, [findEvaluator(task, evaluator).id], filter);
    return sums ? countVerdicts(sums, verdict) : 0;
  }
  if (verdict || from || to) return null;
  const where = { taskId: task.id, class: name, scope, worker };
  return (await db.orm.caseDay.aggregate({ where, _sum: { cases: true } }))._sum.cases ?? 0;
}

function summarise(task: Task, row: CaseRow, seesGold: boolean, nameOf: (rater: string) => string): CaseSummary {
  const { id, blind, scope, worker, input, output, occurredAt, verdicts, gold } = row;
  return {
    id,
    input: input ?? "",
    output: output ?? "",
    erased: input === null,
    blind,
    class: row.class,
    scope,
    worker,
    occurredAt: occurredAt.toISOString(),
    verdicts: task.evaluators.flatMap(({ id: evaluatorId, key }) => {
      const given = verdicts.find((it) => it.evaluatorId === evaluatorId);
      return given ? { evaluator: key, verdict: given.verdict, reason: given.reason && shorten(given.reason) } : [];
    }),
    gold: seesGold
      ? gold.map(({ property, state, labels }) => ({
          property,
          verdict: state,
          reasons: labels.flatMap(({ rater, reason }) =>
            reason ? { by: nameOf(rater), reason: shorten(reason) } : [],
          ),
          tags: tagsOf(row, property),
        }))
      : undefined,
    remarks: seesGold ? remarksOn(row, nameOf) : undefined,
  };
}

function remarksOn(row: CaseRow, nameOf: (rater: string) => string) {
  const properties = new Set([...row.tags, ...row.notes].map(({ property }) => property));
  return [...properties].sort().map((property) => ({
    property,
    tags: tagsOf(row, property),
    notes: row.notes
      .filter((it) => it.property === property)
      .map(({ userId, note }) => ({ by: nameOf(raterOf(userId)), note: shorten(note) })),
  }));
}

const shorten = (stored: string) => preview(stored.slice(0, 2 * PREVIEW_LENGTH), 2 * PREVIEW_LENGTH);
