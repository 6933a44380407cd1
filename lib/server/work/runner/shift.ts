import { randomUUID } from "node:crypto";
import type { Tx } from "@/lib/server/platform/db";

export const LEASE_MS = 20_000;

/** A long run is many shifts, so that other jobs get their turn and changed settings take hold. */
const SHIFT_MS = 60_000;

/** One job's spell of work on a runnable, which no other job touches meanwhile. */
export class Shift {
  private readonly token = randomUUID();
  private readonly began = performance.now();
  /** No more cases are taken. */
  private closing = false;
  /** Cases that were taken and not yet asked about are dropped too. */
  private stopped = false;
  problem: string | null = null;

  constructor(
    readonly runnableId: number,
    private readonly start: Date,
    private readonly signal: AbortSignal,
  ) {}

  now = () => new Date(this.start.getTime() + Math.floor(performance.now() - this.began));

  get halted() {
    return this.stopped || this.signal.aborted;
  }

  get ending() {
    return this.halted || this.closing || performance.now() - this.began > SHIFT_MS;
  }

  halt() {
    this.stopped = true;
  }

  /** Ends the shift once the cases in hand are judged. The next sweep tries again. */
  windDown(problem: string): null {
    this.closing = true;
    this.problem ??= problem;
    return null;
  }

  stall(problem: string): null {
    this.halt();
    return this.windDown(problem);
  }

  async takeLease(db: Tx) {
    const where = { id: this.runnableId, OR: [{ leaseUntil: null }, { leaseUntil: { lt: this.now() } }] };
    return (await db.orm.runnable.updateMany({ where, data: this.lease() })).count === 1;
  }

  /** Saves progress and renews the lease. If the lease has passed to another job it throws, so nothing is written twice. */
  async save(db: Tx, progress: { cursor?: number; drawsSeen?: number } = {}) {
    const { count } = await db.orm.runnable.updateMany({ where: this.held(), data: { ...progress, ...this.lease() } });
    if (!count) throw new Error(`The lease on runnable ${this.runnableId} ran out.`);
  }

  async release(db: Tx) {
    await db.orm.runnable.updateMany({
      where: this.held(),
      data: { leaseToken: null, leaseUntil: null, problem: this.problem },
    });
  }

  private held = () => ({ id: this.runnableId, leaseToken: this.token });
  private lease = () => ({ leaseToken: this.token, leaseUntil: new Date(this.now().getTime() + LEASE_MS) });
}
