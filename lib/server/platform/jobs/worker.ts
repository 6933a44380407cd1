import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import PgBoss from "pg-boss";
import type { Database } from "@/lib/server/platform/db";
import { oneProcessAtATime } from "@/lib/server/platform/db/migrate";
import { log } from "@/lib/server/platform/log/log";
import { claimJobs, handBackJobs, type ClaimedJob } from "./claim-jobs";
import { runJob, type Job, type JobContext, type QueuedJob } from "./define-job";
import { LEASE_SECONDS, queueEvents } from "./enqueue";

const POLL_MS = { busy: 20, idle: 1000 };
const STOP_WAIT_MS = 10_000;

/** Runs queued and scheduled jobs until `stop` is called. Any number of processes may do so on one database. */
export async function startJobs(
  database: Database,
  jobs: Job[],
  { fork }: Pick<JobContext, "fork"> = {},
): Promise<{ stop(): Promise<void> }> {
  const { db, pool, kind } = database;
  const stopping = new AbortController();
  // Every running job listens to it.
  setMaxListeners(0, stopping.signal);
  // pg-boss's timers may still have a query on its way when the database closes.
  let stopped = false;
  const report = (err: unknown) => stopped || log.error({ err }, "job queue failed");
  const boss = new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
    maintenanceIntervalSeconds: 15,
    // Every other check can be skipped, and at the default of 30 a whole minute, and so a run, could be missed.
    // Each holds up requests for tens of milliseconds, so they are no more frequent than that needs.
    cronMonitorIntervalSeconds: 20,
    cronWorkerIntervalSeconds: 2,
    archiveCompletedAfterSeconds: 3600,
    deleteAfterDays: 1,
  }).on("error", report);
  await oneProcessAtATime(database, () => boss.start().then(() => schedule(boss, jobs)));
  if (kind === "embedded") {
    // No other process can be running a job here, so there is no lease to wait out.
    await pool.query("UPDATE pgboss.job SET state = 'retry' WHERE state = 'active'");
  }

  const running = new Map<string, ClaimedJob & { done: Promise<unknown> }>();
  let pause = POLL_MS.busy;
  let wake = () => {};
  const pollSoon = () => {
    pause = POLL_MS.busy;
    wake();
  };

  async function run({ id, queue, job: { name, data } }: ClaimedJob) {
    const now = new Date();
    try {
      await runJob(jobs, { db, now, signal: stopping.signal, fork }, { name, data });
      await boss.complete(queue, id);
      log.debug({ job: name, id, ms: Date.now() - now.getTime() }, "job done");
    } catch (err) {
      if (stopping.signal.aborted) await handBackJobs(db, [id]).catch(report);
      else {
        log.error({ job: name, id, err }, "job failed");
        await boss.fail(queue, id).catch(report);
      }
    }
    running.delete(id);
    pollSoon();
  }

  async function takeDueJobs() {
    for (const job of await claimJobs(db, [...running.values()])) running.set(job.id, { ...job, done: run(job) });
  }

  async function poll() {
    while (!stopping.signal.aborted) {
      await takeDueJobs().catch(report);
      if (stopping.signal.aborted) return;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, pause);
        wake = () => resolve(clearTimeout(timer));
        pause = Math.min(pause * 2, POLL_MS.idle);
      });
    }
  }

  function renewLeases() {
    if (running.size === 0) return;
    const renew = "UPDATE pgboss.job SET started_on = now() WHERE id = ANY($1) AND state = 'active'";
    pool.query(renew, [[...running.keys()]]).catch(report);
  }

  queueEvents.addEventListener("queued", pollSoon);
  const leases = setInterval(renewLeases, (LEASE_SECONDS * 1000) / 6);
  const polling = poll();
  return {
    async stop() {
      stopping.abort();
      queueEvents.removeEventListener("queued", pollSoon);
      pollSoon();
      await polling;
      const finished = Promise.all([...running.values()].map(({ done }) => done));
      await Promise.race([finished, sleep(STOP_WAIT_MS, undefined, { ref: false })]);
      clearInterval(leases);
      if (running.size) await handBackJobs(db, [...running.keys()]).catch(report);
      stopped = true;
      await boss.stop({ graceful: false });
    },
  };
}

/** pg-boss keeps one schedule a queue, so each scheduled job has its own, in which runs cannot pile up. */
async function schedule(boss: PgBoss, jobs: Job[]): Promise<void> {
  for (const { name } of await boss.getSchedules()) {
    if (!jobs.some((job) => job.cron && job.name === name)) await boss.unschedule(name);
  }
  for (const { name, cron } of jobs) {
    if (!cron) continue;
    await boss.createQueue(name, { name, policy: "short", expireInSeconds: LEASE_SECONDS, retryDelay: 10 });
    await boss.schedule(name, cron, { name } satisfies QueuedJob);
  }
}
