/** A request, as a budget sees it. */
export type Holder = {
  /** How much longer it will wait for room. */
  patienceMs: number;
  /** Called if it holds bytes that others wait for, and has long asked for no more. */
  evict?: () => void;
};

type Holding = { bytes: number; grantedAt: number };
type Waiter = { bytes: number; grant(): void };

/** A holder that can be evicted must ask for more this often, while others wait. */
const STALLED_MS = 2_000;

/** A number of bytes that requests take from and give back, in the order of asking. */
export class ByteBudget {
  private used = 0;
  private readonly holdings = new Map<Holder, Holding>();
  private readonly waiters = new Map<Holder, Waiter>();
  private watch: NodeJS.Timeout | undefined;

  constructor(private readonly capacity: number) {}

  /** Adds to what a holder has. False if there was no room before its patience ran out. */
  take(holder: Holder, bytes: number): Promise<boolean> {
    const askedAt = performance.now();
    return new Promise((resolve) => {
      const end = (granted: boolean) => {
        clearTimeout(timer);
        this.waiters.delete(holder);
        holder.patienceMs -= performance.now() - askedAt;
        resolve(granted);
      };
      const timer = setTimeout(() => (end(false), this.grantWaiting()), Math.max(0, holder.patienceMs));
      this.waiters.set(holder, { bytes, grant: () => end(true) });
      this.grantWaiting();
    });
  }

  release(holder: Holder): void {
    this.used -= this.heldBy(holder);
    if (this.holdings.delete(holder)) this.grantWaiting();
  }

  private heldBy = (holder: Holder) => this.holdings.get(holder)?.bytes ?? 0;

  private grantWaiting() {
    for (const [holder, { bytes }] of this.waiters) {
      if (this.used + bytes > this.capacity) break;
      this.grant(holder);
    }
    // If every holder waits for more, none will ever give any back. So the one that has most may overdraw.
    if (this.waiters.size && [...this.holdings.keys()].every((holder) => this.waiters.has(holder))) {
      this.grant([...this.waiters.keys()].reduce((most, it) => (this.heldBy(it) > this.heldBy(most) ? it : most)));
    }
    if (this.waiters.size) this.watch ??= setTimeout(() => this.evictStalled(), STALLED_MS / 8).unref();
  }

  private grant(holder: Holder) {
    const { bytes, grant } = this.waiters.get(holder)!;
    this.used += bytes;
    this.holdings.set(holder, { bytes: this.heldBy(holder) + bytes, grantedAt: performance.now() });
    grant();
  }

  private evictStalled() {
    this.watch = undefined;
    if (!this.waiters.size) return;
    for (const [holder, { grantedAt }] of this.holdings) {
      if (!this.waiters.has(holder) && performance.now() - grantedAt > STALLED_MS) holder.evict?.();
    }
    this.grantWaiting();
  }
}
