import type { Db } from "@/lib/db";
import type { Job } from "./define-job";
import type { QueuedJob } from "./enqueue";
import { jobs as registered } from "./registry";
import { findJob } from "./worker";

/**
 * For tests, which have no worker: runs the jobs that are due at `now`, and those that they queue, one after another.
 * A job that fails throws here and is not tried again. Returns the names of the jobs that ran.
 */
export async function runQueuedJobs(db: Db, now = new Date(), jobs: Job[] = registered): Promise<string[]> {
  const ran: string[] = [];
  for (;;) {
    const [next] = await db.$queryRaw<{ data: QueuedJob }[]>`
      DELETE FROM pgboss.job WHERE id = (
        SELECT id FROM pgboss.job WHERE state < 'active' AND start_after <= greatest(now(), ${now}::timestamptz)
        ORDER BY created_on LIMIT 1 FOR UPDATE SKIP LOCKED)
      RETURNING data`;
    if (!next) return ran;
    const { name, data } = next.data;
    await findJob(jobs, name).run({ db, now, signal: new AbortController().signal }, data as never);
    ran.push(name);
  }
}
