import { DAY_MS, utcDay } from "@/lib/common/time";
import type { VerdictSums } from "@/lib/rules/dashboards/verdict-rates";
import type { Slice } from "@/lib/schemas/dashboard";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { arrayOf } from "@/lib/server/platform/db/unnest";

const DIMENSIONS = {
  day: Prisma.sql`to_char(day, 'YYYY-MM-DD') AS day`,
  class: Prisma.sql`nullif(class, '') AS class`,
};
type Dimensions = { day: string; class: string | null };

/** Each evaluator's verdicts on a slice of the cases, summed by the given dimensions and in their order. */
export function sumVerdicts<By extends keyof Dimensions = never>(
  db: Tx,
  evaluatorIds: number[],
  slice: Slice,
  by: By[] = [],
) {
  const ids = arrayOf(evaluatorIds, "int");
  const { days, edges } = splitIntoDays(slice);
  const sources = [rolledUp(ids, days), ...edges.map((edge) => recounted(ids, edge))];
  const groups = Prisma.raw(["evaluator_id", ...by].map((name) => `sums.${name}`).join());
  return db.query<(VerdictSums & Pick<Dimensions, By> & { evaluatorId: number })[]>`
    SELECT ${Prisma.join([Prisma.sql`evaluator_id AS "evaluatorId"`, ...by.map((name) => DIMENSIONS[name])])},
      sum(pass)::int AS pass, sum(fail)::int AS fail, sum(abstained)::int AS abstained, sum(error)::int AS error,
      sum(cost_usd) AS "costUsd", sum(costed)::int AS costed, sum(latency_ms) AS "latencyMs", sum(timed)::int AS timed
    FROM (${Prisma.join(sources, " UNION ALL ")}) sums WHERE ${within(slice)} GROUP BY ${groups} ORDER BY ${groups}`;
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
