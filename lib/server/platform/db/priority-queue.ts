import type { Priority } from "./priority";

/** After an ordinary turn, live work may keep the connection for this many times as long, up to a limit. */
const LIVE_SHARE = { times: 3, mostMs: 300 };
/** A live request sends its next statement within this long of the answer to its last. */
const FOLLOW_UP_MS = 2;

/**
 * Decides who is next on a single connection. Live work goes first, and keeps the connection between its statements,
 * so a request waits for one bulk step and not for one before each statement. Its share is bounded, so nothing starves.
 */
export class PriorityQueue {
  private readonly waiting: Record<Priority, (() => void)[]> = { live: [], ordinary: [] };
  private holder?: { priority: Priority; since: number };
  private last: Priority = "ordinary";
  private liveUntil = 0;
  private followUp?: NodeJS.Timeout;

  constructor(private readonly clock = () => performance.now()) {}

  /** Calls `start` when it is this caller's turn, which lasts until `release`. */
  request(priority: Priority, start: () => void) {
    this.waiting[priority].push(start);
    this.startNext();
  }

  release() {
    const { priority, since } = this.holder!;
    const now = this.clock();
    this.holder = undefined;
    this.last = priority;
    if (priority === "ordinary") this.liveUntil = now + Math.min((now - since) * LIVE_SHARE.times, LIVE_SHARE.mostMs);
    else if (now < this.liveUntil) this.followUp = setTimeout(() => this.stopWaitingForFollowUp(), FOLLOW_UP_MS);
    this.startNext();
  }

  private stopWaitingForFollowUp() {
    this.followUp = undefined;
    this.startNext();
  }

  private startNext() {
    if (this.holder) return;
    const { live, ordinary } = this.waiting;
    const liveMayGo = !ordinary.length || this.last === "ordinary" || this.clock() < this.liveUntil;
    if (live.length && liveMayGo) this.start("live");
    else if (ordinary.length && (live.length || !this.followUp)) this.start("ordinary");
  }

  private start(priority: Priority) {
    clearTimeout(this.followUp);
    this.followUp = undefined;
    this.holder = { priority, since: this.clock() };
    this.waiting[priority].shift()!();
  }
}
