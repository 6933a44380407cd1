import type { Task } from "@/lib/server/core/tasks/find-task";
import { Prisma, type Tx } from "@/lib/server/platform/db";
import { casesWaitingFor } from "@/lib/server/work/training/cascade-steps";
import type { Runnable } from "./find-runnable";

/** A case that is due a verdict, with the size of its text. */
export type Pending = { id: number; externalId: string; isTrial: boolean; attempt: number; bytes: number };

export type Source = "all" | "gold" | "drawn" | "passed-on";

const PAGE = 1_000;

/** The cases of a source, as a query for their rows' `id`. */
export function casesOf(source: Source, { taskId, declared, identity: { property } }: Runnable) {
  if (source === "passed-on") return casesWaitingFor(declared?.id ?? 0);
  if (source === "all") return Prisma.sql`SELECT id FROM cases WHERE task_id = ${taskId}`;
  if (source === "drawn") {
    return Prisma.sql`SELECT d.case_id AS id FROM draws d JOIN samples s ON s.id = d.sample_id
      WHERE s.task_id = ${taskId} AND s.property = ${property}`;
  }
  return Prisma.sql`SELECT case_id AS id FROM working_gold g
    WHERE task_id = ${taskId} AND property = ${property} AND state IN ('pass', 'fail')
      AND NOT EXISTS (SELECT FROM rubric_examples x WHERE x.case_id = g.case_id AND x.property = g.property)`;
}

/** A runnable's attempts, as a query to which conditions may be added: its verdicts or, until it is declared, its draft's. */
export const attemptsOf = ({ id, declared }: Runnable) =>
  declared
    ? Prisma.sql`SELECT case_id, attempt, verdict, received_at FROM verdicts WHERE evaluator_id = ${declared.id}`
    : Prisma.sql`SELECT case_id, attempt, verdict, received_at FROM draft_verdicts WHERE runnable_id = ${id}`;

/** A threshold version has nothing to say of the case `page.id` until the judge whose scores it cuts has. */
function hasSourceVerdict(task: Task, { method }: Runnable) {
  if (method.kind !== "threshold") return Prisma.sql`true`;
  const source = task.evaluators.find(({ key }) => key === method.of);
  return Prisma.sql`EXISTS (SELECT FROM verdicts WHERE case_id = page.id AND evaluator_id = ${source?.id ?? 0} OFFSET 0)`;
}

/**
 * For the case `page.id`, the number of its next attempt if it is due one, as a subquery. One with nothing but errors is
 * due another if they all came before `retryBefore`, so a run asks only once however often it is restarted.
 */
export const nextAttempt = (task: Task, runnable: Runnable, retryBefore: Date | null) => Prisma.sql`
  (SELECT count(*)::int + 1 FROM (${attemptsOf(runnable)} AND case_id = page.id OFFSET 0) a
   HAVING ${hasSourceVerdict(task, runnable)} AND (count(*) = 0 OR (bool_and(verdict = 'error') AND count(*) < ${task.state.policy.maxAttempts}
     AND max(received_at) < ${retryBefore}::timestamptz)))`;

type ScanRange = { source: Source; after: number; upTo: number; retryBefore: Date | null };

/** Looks at the next cases of a source in order. `last` is the last one looked at, or null if none was left. */
export async function scanPending(
  db: Tx,
  task: Task,
  runnable: Runnable,
  { source, after, upTo, retryBefore }: ScanRange,
) {
  const rows = await db.query<
    (Omit<Pending, "attempt" | "bytes"> & { attempt: number | null; bytes: number | null })[]
  >`
    SELECT page.id, (SELECT external_id FROM cases WHERE id = page.id) AS "externalId",
      (SELECT scenario IS NOT NULL FROM cases WHERE id = page.id) AS "isTrial",
      ${nextAttempt(task, runnable, retryBefore)} AS attempt,
      (SELECT ${TEXT_BYTES} FROM case_texts WHERE case_id = page.id) AS bytes
    FROM (SELECT DISTINCT id FROM (${casesOf(source, runnable)}) source
      WHERE id > ${after} AND id <= ${upTo} ORDER BY id LIMIT ${PAGE}) page ORDER BY page.id`;
  // A case with no text has been erased.
  return {
    last: rows.at(-1)?.id ?? null,
    pending: rows.filter((row): row is Pending => row.attempt !== null && row.bytes !== null),
  };
}

/** The size of what an evaluator reads of a row of `case_texts`. */
export const TEXT_BYTES = Prisma.raw(
  ["input", "output", "reference", "intent", "evidence"]
    .map((column) => `coalesce(octet_length(${column}), 0)`)
    .join(" + "),
);
