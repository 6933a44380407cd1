import { randomUUID } from "node:crypto";
import type { Tx } from "@/lib/server/platform/db";

export const LEASE_MS = 20_000;

/** A long run is split over many jobs, so that other jobs get their turn and changed settings take hold. */
const MAX_HOLD_MS = 60_000;

/** One job's exclusive hold on a runnable. It also tells the job when to stop, and keeps the reason. */
export class RunnerLease {
  private readonly token = randomUUID();
  private readonly began = performance.now();
  /** No more cases are taken. */
  private draining = false;
  /** Cases that were taken and not yet asked about are dropped too. */
  private readonly stopper = new AbortController();
  /** Aborts when no further call may start. */
  readonly halting = this.stopper.signal;
  problem: string | null = null;
  /** What a judge's brake keeps for its next job. */
  brake?: { stoppedAt: Date | null; failuresInARow: number };

  constructor(
    readonly runnableId: number,
    private readonly start: Date,
    private readonly signal: AbortSignal,
  ) {}

  now = () => new Date(this.start.getTime() + Math.floor(performance.now() - this.began));

  get halted() {
    return this.halting.aborted;
  }

  get ending() {
    return this.halted || this.draining || performance.now() - this.began > MAX_HOLD_MS;
  }

  halt = () => this.stopper.abort();

  /** Stops the job once the cases already taken are judged. The next sweep tries again. */
  drain(problem: string): null {
    this.draining = true;
    this.problem ??= problem;
    return null;
  }

  /** Stops the job without starting another call. */
  abort(problem: string): null {
    this.halt();
    return this.drain(problem);
  }

  async acquire(db: Tx) {
    const where = { id: this.runnableId, OR: [{ leaseUntil: null }, { leaseUntil: { lt: this.now() } }] };
    if (!(await db.orm.runnable.updateMany({ where, data: this.renewal() })).count) return false;
    if (this.signal.aborted) this.halt();
    this.signal.addEventListener("abort", this.halt);
    return true;
  }

  /** Saves progress and renews the lease. If the lease has passed to another job it throws, so nothing is written twice. */
  async save(db: Tx, progress: { cursor?: number; drawsSeen?: number } = {}) {
    const { count } = await db.orm.runnable.updateMany({
      where: this.held(),
      data: { ...progress, ...this.renewal() },
    });
    if (!count) throw new Error(`The lease on runnable ${this.runnableId} ran out.`);
  }

  async release(db: Tx) {
    this.signal.removeEventListener("abort", this.halt);
    await db.orm.runnable.updateMany({
      where: this.held(),
      data: { leaseToken: null, leaseUntil: null, problem: this.problem, ...this.brake },
    });
  }

  private held = () => ({ id: this.runnableId, leaseToken: this.token });
  private renewal = () => ({ leaseToken: this.token, leaseUntil: new Date(this.now().getTime() + LEASE_MS) });
}
