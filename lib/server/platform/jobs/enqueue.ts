import { randomUUID } from "node:crypto";
import PgBoss from "pg-boss";
import { PREPARED, type Tx } from "@/lib/server/platform/db";
import { JOB_QUEUE } from "@/lib/server/platform/db/job-queue";
import type { Job, QueuedJob } from "./define-job";

export type EnqueueOptions = {
  /** How often to try again after a failure, waiting twice as long each time. */
  retries?: number;
  /** The wait before the first of those tries. */
  retryDelaySeconds?: number;
  startAfter?: Date;
  /** While a job of this name and key is waiting, another is dropped. One that is already running does not count. */
  singletonKey?: string;
};

/** A running job's process renews its lease. When the lease runs out, the job is tried again elsewhere. */
export const LEASE_SECONDS = 30;

/** Fires "queued", so that this process's worker need not wait for its next poll. */
export const queueEvents = new EventTarget();

/** A pg-boss that runs its statements on this client, and so inside its transaction. It starts no timers. */
function bossOn(db: Tx): PgBoss {
  const executeSql = async (text: string, values: unknown[] = []) => ({
    rows: await db.queryText<object[]>(PREPARED.text + text, ...values),
  });
  return new PgBoss({ db: { executeSql } });
}

/** Given a transaction, the job exists only if that commits. */
export const enqueue = <Payload>(db: Tx, job: Job<Payload>, payload: NoInfer<Payload>, options?: EnqueueOptions) =>
  enqueueStored(db, { name: job.name, data: payload }, options);

/** Queues a job as a backup holds it. Its payload is checked when it runs. */
export async function enqueueStored(db: Tx, { name, data }: QueuedJob, options: EnqueueOptions = {}): Promise<void> {
  await bossOn(db).insert([
    {
      name: JOB_QUEUE,
      data: { name, data } satisfies QueuedJob,
      singletonKey: `${name}:${options.singletonKey ?? randomUUID()}`,
      startAfter: options.startAfter,
      retryLimit: options.retries ?? 8,
      retryDelay: options.retryDelaySeconds ?? 1,
      retryBackoff: true,
      expireInSeconds: LEASE_SECONDS,
    },
  ]);
  queueEvents.dispatchEvent(new Event("queued"));
}
