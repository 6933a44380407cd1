import { LIMITS } from "@/lib/common/limits";
import { DAY_MS, utcDay } from "@/lib/common/time";
import type { VerdictSums } from "@/lib/rules/dashboards/verdict-rates";
import type { Slice } from "@/lib/schemas/dashboard";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

type Sums = VerdictSums & { evaluatorId: number };

const SUMS = Prisma.sql`
  sum(pass)::int AS pass, sum(fail)::int AS fail, sum(abstained)::int AS abstained, sum(error)::int AS error,
  sum(cost_usd) AS "costUsd", sum(costed)::int AS costed, sum(latency_ms) AS "latencyMs", sum(timed)::int AS timed`;

/** Each evaluator's verdicts on a slice of the cases, in all or for each day in order. */
export function sumVerdicts<By extends "day" = never>(db: Tx, evaluatorIds: number[], slice: Slice, by: By[] = []) {
  const day = by.length ? Prisma.sql`to_char(day, 'YYYY-MM-DD') AS day,` : Prisma.empty;
  const groups = Prisma.raw(["evaluator_id", ...by].map((name) => `sums.${name}`).join());
  return db.query<(Sums & Record<By, string>)[]>`
    SELECT evaluator_id AS "evaluatorId", ${day} ${SUMS} FROM ${rowsOf(evaluatorIds, slice)}
    GROUP BY ${groups} ORDER BY ${groups}`;
}

/** `otherClasses` is 0, but for the one row that sums several classes. That row's `class` is null. */
export type ClassSums = Sums & { class: string | null; otherClasses: number };

/**
 * The same by class, in the order of their names. Past each evaluator's `most` largest classes the rest come last, as
 * one row, except those in which it left a larger share undecided than `cap`, and more than one case.
 */
export const sumVerdictsByClass = (
  db: Tx,
  evaluatorIds: number[],
  slice: Slice,
  { cap, most = LIMITS.classesPerTask }: { cap: number; most?: number },
) => db.query<ClassSums[]>`
  SELECT evaluator_id AS "evaluatorId", nullif(listed, '') AS class,
    (count(*) FILTER (WHERE listed IS NULL))::int AS "otherClasses", ${SUMS}
  FROM (
    SELECT *, CASE WHEN class = '' OR (abstained + error > 1 AND abstained + error > ${cap}::float8 * cases)
      OR row_number() OVER (PARTITION BY evaluator_id ORDER BY class = '', cases DESC, class COLLATE "C") <= ${most}
      THEN class END AS listed
    FROM (
      SELECT evaluator_id, class, sum(pass + fail + abstained + error) AS cases, sum(pass) AS pass, sum(fail) AS fail,
        sum(abstained) AS abstained, sum(error) AS error, sum(cost_usd) AS cost_usd, sum(costed) AS costed,
        sum(latency_ms) AS latency_ms, sum(timed) AS timed
      FROM ${rowsOf(evaluatorIds, slice)} GROUP BY evaluator_id, class) classes) ranked
  GROUP BY evaluator_id, listed ORDER BY evaluator_id, listed`;

function rowsOf(evaluatorIds: number[], slice: Slice) {
  const ids = arrayOf(evaluatorIds, "int");
  const { days, edges } = splitIntoDays(slice);
  const sources = [rolledUp(ids, days), ...edges.map((edge) => recounted(ids, edge))];
  return Prisma.sql`(${Prisma.join(sources, " UNION ALL ")}) sums WHERE ${within(slice)}`;
}

/** A slice's class, scope and worker, as a condition on columns of those names. */
export function within(slice: Slice) {
  const conditions = (["class", "scope", "worker"] as const).flatMap((name) =>
    slice[name] === undefined ? [] : Prisma.sql`${Prisma.raw(name)} = ${slice[name]}`,
  );
  return Prisma.join([Prisma.sql`true`, ...conditions], " AND ");
}

type Span = { from: number; to: number };

/** The whole UTC days of a range, which the rollups hold, and the parts of a day at either end, which they do not. */
function splitIntoDays(range: Slice): { days: Span; edges: Span[] } {
  const [from, to] = [range.from?.getTime() ?? -Infinity, range.to?.getTime() ?? Infinity];
  const days = { from: Math.ceil(from / DAY_MS) * DAY_MS, to: Math.floor(to / DAY_MS) * DAY_MS };
  if (days.from > days.to) return { days, edges: [{ from, to }] };
  const edges = [
    { from, to: days.from },
    { from: days.to, to },
  ];
  return { days, edges: edges.filter((edge) => edge.from < edge.to) };
}

const asDate = (time: number) => (Number.isFinite(time) ? utcDay(time) : String(time));

const rolledUp = (ids: Prisma.Sql, { from, to }: Span) => Prisma.sql`
  SELECT evaluator_id, day, class, scope, worker, pass, fail, abstained, error, cost_usd, costed, latency_ms, timed
  FROM verdict_days
  WHERE evaluator_id = ANY(${ids}) AND day >= ${asDate(from)}::text::date AND day < ${asDate(to)}::text::date`;

/** One row for each case and evaluator. A case is an error only while none of its attempts counts. */
const recounted = (ids: Prisma.Sql, { from, to }: Span) => Prisma.sql`
  SELECT v.evaluator_id, ${utcDay(from)}::text::date, coalesce(c.class, ''), coalesce(c.scope, ''), coalesce(c.worker, ''),
    bool_or(v.counted AND v.verdict = 'pass')::int, bool_or(v.counted AND v.verdict = 'fail')::int,
    bool_or(v.counted AND v.verdict = 'abstained')::int, (NOT bool_or(v.counted))::int,
    coalesce(sum(v.cost_usd), 0), count(v.cost_usd), coalesce(sum(v.latency_ms), 0), count(v.latency_ms)
  FROM cases c JOIN verdicts v ON v.case_id = c.id AND v.evaluator_id = ANY(${ids})
  WHERE c.task_id = (SELECT task_id FROM evaluators WHERE id = (${ids})[1])
    AND c.occurred_at >= ${new Date(from)} AND c.occurred_at < ${new Date(to)}
  GROUP BY c.id, v.evaluator_id`;
