import { jobs as registered } from "@/lib/server/main/jobs";
import type { Db } from "@/lib/server/platform/db";
import { runJob, type Job, type QueuedJob } from "@/lib/server/platform/jobs/define-job";

/**
 * For tests, which have no worker: runs the jobs that are due at `now`, and those that they queue, one after another.
 * A job that fails throws here and is not tried again. Returns the names of the jobs that ran.
 */
export async function runQueuedJobs(db: Db, now = new Date(), jobs: Job[] = registered): Promise<string[]> {
  const ran: string[] = [];
  for (;;) {
    const [next] = await db.query<{ data: QueuedJob }[]>`
      DELETE FROM pgboss.job WHERE id = (
        SELECT id FROM pgboss.job WHERE state < 'active' AND start_after <= greatest(now(), ${now}::timestamptz)
        ORDER BY created_on LIMIT 1 FOR UPDATE SKIP LOCKED)
      RETURNING data`;
    if (!next) return ran;
    await runJob(jobs, { db, now, signal: new AbortController().signal }, next.data);
    ran.push(next.data.name);
  }
}
