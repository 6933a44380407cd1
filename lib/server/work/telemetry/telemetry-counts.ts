import { LIMITS } from "@/lib/common/limits";
import type { TelemetryReport } from "@/lib/schemas/telemetry";
import { taskOperation } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { unnest } from "@/lib/server/platform/db/unnest";

// Most exporters do not show what a receiver answers, so the task keeps its own account for its page.

const DAYS = 7;
const MOST_CAUSES = 20;
const CAUSE_LENGTH = 500;

type Total = "traces" | "logs" | "cases" | "evaluations" | "refusedItems" | "refusedRequests";
type Cause = Omit<TelemetryReport["causes"][number], "lastAt">;

const dayOf = (time: Date) => time.toISOString().slice(0, 10);
const firstDay = (now: Date) => dayOf(new Date(now.getTime() - (DAYS - 1) * 86_400_000));
export const oldestWaiting = (now: Date) => new Date(now.getTime() - LIMITS.waitingVerdictMs);

/** Adds to today's counts. The caller holds the task's ingest lock. */
export async function countTelemetry(
  tx: Tx,
  taskId: number,
  totals: Partial<Record<Total, number>>,
  causes: Cause[],
  now: Date,
) {
  const counts = [...Object.entries(totals).map(([kind, count]) => ({ kind, message: "", count })), ...causes];
  const rows = unnest(counts, {
    kind: ["text", (it) => it.kind],
    cause: ["text", (it) => it.message.slice(0, CAUSE_LENGTH).replaceAll("\0", "").toWellFormed()],
    count: ["int", (it) => it.count],
  });
  await tx.execute`
    INSERT INTO telemetry_counts AS held (task_id, day, kind, cause, count, last_at)
    SELECT ${taskId}::int, ${dayOf(now)}::date, kind, cause, sum(count), ${now}::timestamptz FROM ${rows} GROUP BY kind, cause
    ON CONFLICT (task_id, day, kind, cause) DO UPDATE SET count = held.count + excluded.count, last_at = excluded.last_at`;
  if (!causes.length) return;
  await tx.execute`
    DELETE FROM telemetry_counts WHERE task_id = ${taskId} AND cause IN (
      SELECT cause FROM telemetry_counts WHERE task_id = ${taskId} AND cause <> ''
      GROUP BY cause ORDER BY max(last_at) DESC OFFSET ${MOST_CAUSES})`;
}

export const forgetOldCounts = (db: Tx, now: Date) =>
  db.execute`DELETE FROM telemetry_counts WHERE day < ${firstDay(now)}::date`;

export const getTelemetry = taskOperation("read", async ({ db, task, now }): Promise<TelemetryReport> => {
  const rows = await db.query<{ kind: Total | Cause["kind"]; message: string; count: number; lastAt: Date }[]>`
    SELECT kind, cause AS message, sum(count)::float8 AS count, max(last_at) AS "lastAt" FROM telemetry_counts
    WHERE task_id = ${task.id} AND day >= ${firstDay(now)}::date GROUP BY kind, cause ORDER BY max(last_at) DESC, 3 DESC`;
  const [waiting] = await db.query<[TelemetryReport["waiting"]]>`
    SELECT count(*) FILTER (WHERE NOT has_span)::int AS messages, count(*) FILTER (WHERE has_span)::int AS spans,
      (SELECT count(*)::int FROM waiting_verdicts WHERE task_id = ${task.id} AND received_at > ${oldestWaiting(now)})
        AS evaluations
    FROM (SELECT bool_or(has_span) AS has_span FROM waiting_fragments WHERE task_id = ${task.id} GROUP BY span) calls`;
  const total = (kind: Total) => rows.find((it) => it.kind === kind)?.count ?? 0;
  return {
    days: DAYS,
    lastAt: rows.find(({ message }) => !message)?.lastAt.toISOString() ?? null,
    arrived: { spans: total("traces"), logRecords: total("logs") },
    cases: total("cases"),
    evaluations: total("evaluations"),
    refused: { items: total("refusedItems"), requests: total("refusedRequests") },
    causes: rows.flatMap(({ kind, lastAt, ...cause }) =>
      kind === "refusal" || kind === "warning" ? [{ kind, ...cause, lastAt: lastAt.toISOString() }] : [],
    ),
    waiting,
  };
});
