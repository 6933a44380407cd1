import { isTransient, nameOf, patiently, type ReviewAnswer } from "@/components/outbox/errand";
import type { Outbox } from "@/components/outbox/outbox";
import { TouchstoneError } from "@/lib/client/error";
import { api, apiUrl } from "@/lib/queries/client";
import { LEASE_MS } from "@/lib/rules/review";
import type { Assignment, GivenLabel } from "@/lib/schemas/review";

/** A case in hand or just put down, with what the person said of it. */
export type Turn = Assignment & { labels?: GivenLabel[] };

export interface SessionState {
  /** The case on screen, then the one loaded ahead. */
  hand: Turn[];
  /** What undo takes back, the latest last. */
  past: Turn[];
  labelled: number;
  remaining: number;
  unsaved: number;
  /** The server had no further case when last asked. */
  exhausted: boolean;
  offline: boolean;
  error: TouchstoneError | null;
}

const CASES_IN_HAND = 2;
const UNDO_DEPTH = 20;
/** A queue this long is counted down here, and counted again by the server only now and then. */
const LONG_QUEUE = 200;
const RECOUNT_MS = 20_000;
/** A screen that was left open stops holding its cases after this long. */
const IDLE_MS = 45 * 60_000;

/**
 * A person's run through the queue. The screen moves on at once; the outbox then tells the server, and one loop
 * keeps the following case loaded.
 */
export class ReviewSession {
  state: SessionState = {
    hand: [],
    past: [],
    labelled: 0,
    remaining: 0,
    unsaved: 0,
    exhausted: false,
    offline: false,
    error: null,
  };
  /** The ids of the answers given here. */
  private readonly sent = new Set<string>();
  private listener: (() => void) | null = null;
  private unfollow?: () => void;
  private working = false;
  private failures = 0;
  private actedAt = Date.now();
  private countedAt = 0;

  constructor(
    private readonly outbox: Outbox,
    private readonly task: string | undefined,
    private readonly warn: (message: string) => void,
  ) {}

  subscribe = (listener: () => void) => {
    this.listener = listener;
    const timer = setInterval(() => void this.renew(), LEASE_MS / 3);
    addEventListener("online", this.work);
    addEventListener("pagehide", this.leave);
    this.unfollow ??= this.outbox.subscribe(this.onOutbox);
    this.onOutbox();
    return () => {
      this.listener = null;
      clearInterval(timer);
      removeEventListener("online", this.work);
      removeEventListener("pagehide", this.leave);
      // React may subscribe again at once, and then nothing is to be given back.
      queueMicrotask(this.work);
    };
  };

  /** Labels the case on screen or, with no labels, skips it. */
  finish(assignment: number, labels?: GivenLabel[]) {
    const { hand, past, labelled, remaining } = this.state;
    const [turn, ...ahead] = hand;
    if (turn?.assignment !== assignment) return;
    const lastAnswer = this.answer(turn, labels ? "label" : "skip", labels);
    this.moveOn({
      hand: ahead,
      past: [...past.slice(1 - UNDO_DEPTH), { ...turn, labels, lastAnswer }],
      labelled: labelled + (labels ? 1 : 0),
      remaining: remaining - 1,
    });
  }

  undo = () => {
    const turn = this.state.past.at(-1);
    if (turn) this.moveOn(this.takingBack({ ...turn, lastAnswer: this.answer(turn, "undo") }));
  };

  lookAgain = () => {
    this.update({ exhausted: false, error: null });
    void this.work();
  };

  /** The case on screen stays held, since the page may only be reloading. */
  private leave = () => {
    for (const { assignment } of this.state.hand.slice(1))
      navigator.sendBeacon(apiUrl("POST /review/{assignment}/release", { assignment }));
  };

  private takingBack(turn: Turn) {
    const { hand, past, labelled, remaining } = this.state;
    return {
      hand: [turn, ...hand.filter(({ assignment }) => assignment !== turn.assignment)],
      past: past.filter(({ assignment }) => assignment !== turn.assignment),
      labelled: labelled - (turn.labels ? 1 : 0),
      remaining: remaining + 1,
    };
  }

  private answer({ assignment, case: shown, lastAnswer }: Turn, action: ReviewAnswer["action"], labels?: GivenLabel[]) {
    const id = this.outbox.add({ action, assignment, caseId: shown.id, labels, replaces: lastAnswer });
    this.sent.add(id);
    return id;
  }

  private moveOn(changes: Partial<SessionState>) {
    this.actedAt = Date.now();
    this.update(changes);
    this.lookAgain();
  }

  private update(changes: Partial<SessionState>) {
    this.state = { ...this.state, ...changes, unsaved: this.unsent().length };
    this.listener?.();
  }

  private work = async () => {
    if (this.working) return;
    this.working = true;
    try {
      while (await this.step()) {
        this.failures = 0;
        this.update({ offline: false });
      }
    } catch (error) {
      if (error instanceof TouchstoneError && !isTransient(error)) return this.update({ error });
      this.update({ offline: true });
      setTimeout(this.work, Math.min(500 * 2 ** this.failures++, 8_000));
    } finally {
      this.working = false;
    }
  };

  private async step(): Promise<boolean> {
    const { hand, exhausted, error } = this.state;
    // The queue depends on the answers, so they go first. The outbox calls again when they have.
    if (this.unsent().length) return false;
    if (!this.listener && hand[0]) await this.release(hand[0].assignment);
    else if (this.listener && hand.length < CASES_IN_HAND && !exhausted && !error) await this.take();
    else {
      if (!this.listener) this.unfollow = void this.unfollow?.();
      return false;
    }
    return true;
  }

  /** Follows the outbox. A label that only needs mending goes back on screen; any other refused case is gone. */
  private onOutbox = () => {
    for (const errand of this.outbox.state.errands) {
      if (errand.action === "ruling" || !errand.refusal || !this.sent.delete(errand.id)) continue;
      const turn = this.state.past.findLast((it) => it.assignment === errand.assignment);
      if (turn) this.update(this.takingBack({ ...turn, lastAnswer: errand.replaces }));
      if (turn && errand.refusal.status === 422) {
        this.warn(`${nameOf(errand)} was not saved. ${errand.refusal.message}`);
        this.outbox.discard(errand);
      } else {
        this.drop(errand.assignment);
        this.update({ exhausted: false });
      }
    }
    this.update({});
    void this.work();
  };

  private unsent() {
    return this.outbox.state.errands.flatMap((it) => (it.action === "ruling" || it.refusal ? [] : it.assignment));
  }

  private async take() {
    const { actedAt } = this;
    const besides = this.state.hand.map(({ assignment }) => assignment);
    const count = this.state.remaining < LONG_QUEUE || Date.now() - this.countedAt > RECOUNT_MS;
    const next = await api("POST /review/next", { task: this.task, besides, count }, patiently());
    if (count) this.countedAt = Date.now();
    const { hand } = this.state;
    if (!next) return this.update({ exhausted: actedAt === this.actedAt, remaining: hand.length });
    const known = [...hand.map(({ assignment }) => assignment), ...this.unsent()].includes(next.assignment);
    const remaining = next.remaining ? next.remaining - besides.length + hand.length : this.state.remaining;
    // An answer given meanwhile may have been sent already, and then `next` may be the case that it answered.
    const answered = actedAt !== this.actedAt && this.state.past.some((it) => it.assignment === next.assignment);
    if (!known && !answered) this.update({ hand: [...hand, next], remaining });
  }

  private async release(assignment: number) {
    this.drop(assignment);
    await api("POST /review/{assignment}/release", { assignment }, patiently());
  }

  private drop(gone: number) {
    this.update({ hand: this.state.hand.filter(({ assignment }) => assignment !== gone) });
  }

  private async renew() {
    if (Date.now() - this.actedAt > IDLE_MS || this.working || this.unsent().length) return;
    for (const { assignment } of this.state.hand) {
      await api("POST /review/{assignment}/renew", { assignment }).catch((error: TouchstoneError) => {
        if (error.code !== "not_needed") return;
        if (this.state.hand[0]?.assignment === assignment) this.warn(error.message);
        this.drop(assignment);
        this.lookAgain();
      });
    }
  }
}
