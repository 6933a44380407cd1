import { laneSchema, type LaneBacklog } from "@/lib/schemas/lanes";
import type { Tx } from "@/lib/server/platform/db";
import { laneOf } from "./define-job";

type Count = "due" | "running" | "later" | "failed";
type Row = Record<Count, number> & { job: string; dueAt: Date | null; waitedSeconds: number };

/** What waits and runs in each lane, over all processes. Times are by the database's clock, as the queue's are. */
export async function readBacklog(db: Tx): Promise<LaneBacklog[]> {
  const rows = await db.query<Row[]>`
    SELECT data->>'name' AS job, count(*) FILTER (WHERE is_due)::int AS due,
      count(*) FILTER (WHERE state = 'active')::int AS running,
      count(*) FILTER (WHERE state < 'active' AND NOT is_due)::int AS later,
      count(*) FILTER (WHERE state = 'failed')::int AS failed,
      min(start_after) FILTER (WHERE is_due) AS "dueAt",
      extract(epoch FROM now() - min(start_after) FILTER (WHERE is_due))::float8 AS "waitedSeconds"
    FROM pgboss.job, LATERAL (SELECT state < 'active' AND start_after <= now() AS is_due) timing
    WHERE name !~ '^__pgboss' AND state <> 'completed' GROUP BY 1 ORDER BY "dueAt"`;
  return laneSchema.options.map((lane) => {
    const own = rows.filter(({ job }) => laneOf(job) === lane);
    const total = (count: Count) => own.reduce((sum, row) => sum + row[count], 0);
    const [first] = own;
    return {
      lane,
      due: total("due"),
      running: total("running"),
      later: total("later"),
      failed: total("failed"),
      oldest: first?.dueAt
        ? { job: first.job, dueAt: first.dueAt.toISOString(), waitedSeconds: first.waitedSeconds }
        : null,
    };
  });
}
