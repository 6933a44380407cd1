import type { Db } from "@/lib/db";

export type JobContext = {
  db: Db;
  /** When this run began. */
  now: Date;
  /** Aborted when the server is stopping. A long job should then throw, and it will be run again. */
  signal: AbortSignal;
};

export type Job<Data = never> = {
  name: string;
  /** A schedule in UTC. However many processes there are, one of them runs it. */
  cron?: string;
  /** Runs again if it throws or its process dies, so it must be safe to repeat. */
  run(context: JobContext, data: Data): Promise<unknown>;
};

/** Runs in every process before it serves. If it throws, the process prints the message and does not start. */
export type StartupTask = (context: { db: Db; now: Date }) => Promise<unknown>;

export function defineJob<Data = void>(job: Job<Data>): Job<Data> {
  return job;
}
