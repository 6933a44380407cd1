import { PREPARED, Prisma, type Db } from "@/lib/server/platform/db";
import { JOB_GROUP, JOB_QUEUE } from "@/lib/server/platform/db/job-queue";
import { laneOf, type QueuedJob } from "./define-job";
import { chooseJobs, MOST_PER_GROUP, type Placed } from "./lanes";

export type ClaimedJob = Placed & { id: string; queue: string; job: QueuedJob };

const group = Prisma.raw(JOB_GROUP);
const waiting = Prisma.raw(`name = '${JOB_QUEUE}' AND state < 'active'`);

/**
 * The first few due jobs of each group, oldest first. It steps from group to group in an index, so its time does not
 * grow with the backlog of a webhook that hangs. The second half is the scheduled jobs, which have a queue each.
 */
async function findDueJobs(db: Db) {
  const rows = await db.query<{ id: string; queue: string; name: string; group: string }[]>`
    ${PREPARED} WITH RECURSIVE groups (key) AS (
      (SELECT ${group} FROM pgboss.job WHERE ${waiting} ORDER BY 1 LIMIT 1)
      UNION ALL
      SELECT (SELECT ${group} FROM pgboss.job WHERE ${waiting} AND ${group} > key ORDER BY 1 LIMIT 1)
      FROM groups WHERE key IS NOT NULL)
    SELECT id, name AS queue, data->>'name' AS name, ${group} AS "group" FROM (
      SELECT head.* FROM groups, LATERAL (
        SELECT id, name, data, start_after FROM pgboss.job WHERE ${waiting} AND ${group} = key AND start_after <= now()
        ORDER BY start_after LIMIT ${Prisma.raw(String(MOST_PER_GROUP))}) head
      UNION ALL
      SELECT id, name, data, start_after FROM pgboss.job
      WHERE name = ANY(ARRAY(SELECT name FROM pgboss.queue WHERE name <> ${JOB_QUEUE} AND name !~ '^__pgboss'))
        AND state < 'active' AND start_after <= now()) due
    ORDER BY start_after`;
  return rows.map(({ name, ...row }) => ({ ...row, lane: laneOf(name) }));
}

/** Takes the due jobs for which there is room beside those running. Any that another process took first is left out. */
export async function claimJobs(db: Db, running: Placed[]): Promise<ClaimedJob[]> {
  const chosen = chooseJobs(await findDueJobs(db), running);
  if (!chosen.length) return [];
  // What pg-boss's own fetch writes, which cannot choose among the jobs of a queue.
  const claimed = await db.query<{ id: string; data: QueuedJob }[]>`
    UPDATE pgboss.job SET state = 'active', started_on = now(), retry_count = retry_count + (started_on IS NOT NULL)::int
    WHERE name = ANY(${chosen.map(({ queue }) => queue)}::text[]) AND id = ANY(ARRAY(
      SELECT id FROM pgboss.job
      WHERE name = ANY(${chosen.map(({ queue }) => queue)}::text[]) AND id = ANY(${chosen.map(({ id }) => id)}::uuid[])
        AND state < 'active' AND start_after <= now()
      FOR UPDATE SKIP LOCKED))
    RETURNING id, data`;
  const jobs = new Map(claimed.map(({ id, data }) => [id, data]));
  return chosen.flatMap((it) => (jobs.has(it.id) ? { ...it, job: jobs.get(it.id)! } : []));
}

/** Returns jobs that a stop interrupted. They are due at once, and the run does not count as one of their tries. */
export async function handBackJobs(db: Db, ids: string[]) {
  await db.execute`
    UPDATE pgboss.job SET state = 'retry', started_on = NULL WHERE id = ANY(${ids}::uuid[]) AND state = 'active'`;
}
