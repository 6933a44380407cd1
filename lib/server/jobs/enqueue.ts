import { randomUUID } from "node:crypto";
import PgBoss from "pg-boss";
import { PREPARED, type Tx } from "@/lib/db";
import { JOB_QUEUE } from "@/lib/db/job-queue";

export type EnqueueOptions = {
  /** How often to try again after a failure, waiting twice as long each time. */
  retries?: number;
  /** The wait before the first of those tries. */
  retryDelaySeconds?: number;
  startAfter?: Date;
  /** While a job of this name and key is waiting, another is dropped. One that is already running does not count. */
  singletonKey?: string;
};

export type QueuedJob = { name: string; data?: unknown };

/** A running job's process renews its lease. When the lease runs out, the job is tried again elsewhere. */
export const LEASE_SECONDS = 30;

/** Lets a job that was queued here start without waiting for the next poll. */
export const doorbell = ((globalThis as { touchstoneDoorbell?: EventTarget }).touchstoneDoorbell ??= new EventTarget());

/** A pg-boss that runs its statements on this client, and so inside its transaction. It starts no timers. */
export function bossOn(db: Tx): PgBoss {
  const executeSql = async (text: string, values: unknown[] = []) => ({
    rows: await db.$queryRawUnsafe<object[]>(PREPARED.text + text, ...values),
  });
  return new PgBoss({ db: { executeSql } });
}

/** Queues the job of this name in `registry.ts`. Given a transaction, the job exists only if that commits. */
export async function enqueue(db: Tx, name: string, data?: unknown, options: EnqueueOptions = {}): Promise<void> {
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
  doorbell.dispatchEvent(new Event("ring"));
}
