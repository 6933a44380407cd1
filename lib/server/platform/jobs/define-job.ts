import { z } from "zod";
import type { Lane } from "@/lib/schemas/lanes";
import type { Db } from "@/lib/server/platform/db";

export type QueuedJob = { name: string; data?: unknown };

/** Runs a job in a child process, and rejects unless it succeeds. Its payload shows in the process list, so pass ids. */
export type ForkJob = (job: QueuedJob, signal: AbortSignal) => Promise<void>;

export type JobContext = {
  db: Db;
  /** When this run began. */
  now: Date;
  /** Aborted when the server is stopping. A long job should then throw, and it will be run again. */
  signal: AbortSignal;
  /** For work that would slow requests down. Absent on the embedded database, and in the child process itself. */
  fork?: ForkJob;
};

export type Job<Payload = unknown> = {
  name: string;
  /** Whose slots it takes: see lanes.ts. The queue stores only the name, so a waiting job follows a change of lane. */
  lane: Lane;
  /**
   * A waiting job outlives an upgrade and is in backups, so this must accept what earlier releases queued. A job that
   * waits on the outside has a field `target`, such as a webhook's id. One target gets only a share of the lane.
   */
  payload: z.ZodType<Payload>;
  /** A schedule in UTC. However many processes there are, one of them runs it. */
  cron?: string;
  /** Runs again if it throws or its process dies, so it must be safe to repeat. */
  run(context: JobContext, payload: Payload): Promise<unknown>;
};

/** Runs in every process before it serves. If it throws, the process prints the message and does not start. */
export type StartupTask = (context: { db: Db; now: Date }) => Promise<unknown>;

/** The payload of a job that needs none. */
export const noPayload = z.unknown().transform((): void => undefined);

const lanes = new Map<string, Lane>();

export function defineJob<Payload>(job: Job<Payload>) {
  lanes.set(job.name, job.lane);
  return job;
}

/** A name that this release does not know is taken like any other, and fails when it is run. */
export const laneOf = (name: string) => lanes.get(name) ?? "upkeep";

/** Runs a job as the queue stored it. */
export async function runJob(jobs: Job[], context: JobContext, { name, data }: QueuedJob) {
  const job = jobs.find((candidate) => candidate.name === name);
  if (!job) throw new Error(`No job is named ${name}.`);
  await job.run(context, job.payload.parse(data));
}
