import { TouchstoneError } from "@/lib/client/error";
import { formatList } from "@/lib/common/format";
import { api, apiUrl } from "@/lib/queries/client";
import { LEASE_MS } from "@/lib/rules/review";
import type { Assignment, GivenLabel } from "@/lib/schemas/review";
import { Outbox, type Errand } from "./outbox";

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

const mayPass = ({ status }: TouchstoneError) => status === 0 || status === 401 || status === 429 || status >= 500;
const patiently = () => ({ signal: AbortSignal.timeout(20_000) });

/**
 * A person's run through the queue. The screen moves on at once; one loop then tells the server, in order and until it
 * has heard, and keeps the following case loaded.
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
  private readonly outbox: Outbox;
  private listener: (() => void) | null = null;
  private working = false;
  private failures = 0;
  private actedAt = Date.now();
  private countedAt = 0;

  constructor(
    userId: string,
    private readonly task: string | undefined,
    private readonly warn: (message: string) => void,
  ) {
    this.outbox = new Outbox(userId);
  }

  subscribe = (listener: () => void) => {
    this.listener = listener;
    const timer = setInterval(() => void this.renew(), LEASE_MS / 3);
    addEventListener("online", this.work);
    addEventListener("pagehide", this.leave);
    void this.work();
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
    this.act(
      { assignment, action: labels ? "label" : "skip", labels },
      {
        hand: ahead,
        past: [...past.slice(1 - UNDO_DEPTH), { ...turn, labels }],
        labelled: labelled + (labels ? 1 : 0),
        remaining: remaining - 1,
      },
    );
  }

  undo = () => {
    const turn = this.state.past.at(-1);
    if (turn) this.act({ assignment: turn.assignment, action: "undo" }, this.takingBack(turn));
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
      past: past.filter((it) => it !== turn),
      labelled: labelled - (turn.labels ? 1 : 0),
      remaining: remaining + 1,
    };
  }

  private act(errand: Omit<Errand, "id">, changes: Partial<SessionState>) {
    this.actedAt = Date.now();
    this.outbox.add(errand);
    this.update(changes);
    this.lookAgain();
  }

  private update(changes: Partial<SessionState>) {
    this.state = { ...this.state, ...changes, unsaved: this.outbox.errands.length };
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
      if (error instanceof TouchstoneError && !mayPass(error)) return this.update({ error });
      this.update({ offline: true });
      setTimeout(this.work, Math.min(500 * 2 ** this.failures++, 8_000));
    } finally {
      this.working = false;
    }
  };

  private async step(): Promise<boolean> {
    const [errand] = this.outbox.errands;
    const { hand, exhausted, error } = this.state;
    if (errand) await this.deliver(errand);
    else if (!this.listener && hand[0]) await this.release(hand[0].assignment);
    else if (this.listener && hand.length < CASES_IN_HAND && !exhausted && !error) await this.take();
    else return false;
    return true;
  }

  private async deliver({ assignment, action, labels = [] }: Errand) {
    try {
      if (action === "label") {
        const { unneeded } = await api("POST /review/{assignment}/label", { assignment, labels }, patiently());
        if (unneeded.length)
          this.warn(`Others had taken ${formatList(unneeded)}, so only your other answers were saved.`);
      } else await api(`POST /review/{assignment}/${action}`, { assignment }, patiently());
    } catch (error) {
      if (!(error instanceof TouchstoneError) || mayPass(error)) throw error;
      const turn = this.state.past.findLast((it) => it.assignment === assignment);
      this.warn(`Your ${action}${turn ? ` of ${turn.case.id}` : ""} was not saved. ${error.message}`);
      if (action === "undo") this.drop(assignment);
      else if (turn) this.update(this.takingBack(turn));
      // A label that only needs mending goes back on screen; any other case is gone.
      if (error.status !== 422) this.drop(assignment);
    }
    this.outbox.removeFirst();
  }

  private async take() {
    const { actedAt } = this;
    const besides = this.state.hand.map(({ assignment }) => assignment);
    const count = this.state.remaining < LONG_QUEUE || Date.now() - this.countedAt > RECOUNT_MS;
    const next = await api("POST /review/next", { task: this.task, besides, count }, patiently());
    if (count) this.countedAt = Date.now();
    const { hand } = this.state;
    if (!next) return this.update({ exhausted: actedAt === this.actedAt, remaining: hand.length });
    const known = [...hand, ...this.outbox.errands].some(({ assignment }) => assignment === next.assignment);
    const remaining = next.remaining ? next.remaining - besides.length + hand.length : this.state.remaining;
    if (!known) this.update({ hand: [...hand, next], remaining });
  }

  private async release(assignment: number) {
    this.drop(assignment);
    await api("POST /review/{assignment}/release", { assignment }, patiently());
  }

  private drop(gone: number) {
    this.update({ hand: this.state.hand.filter(({ assignment }) => assignment !== gone) });
  }

  private async renew() {
    if (Date.now() - this.actedAt > IDLE_MS || this.working) return;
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
