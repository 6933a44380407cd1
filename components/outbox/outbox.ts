import { api } from "@/lib/queries/client";
import { randomKey } from "@/lib/queries/request-keys";
import { deliver, isTransient, patiently, refusalOf, subjectOf, type Errand, type NewErrand } from "./errand";

export interface OutboxState {
  /** In order. One that was refused stays until the person has dealt with it. */
  errands: Errand[];
  /** The last try did not get through. */
  offline: boolean;
}

/** Past this age, an errand may have outlived the sign-in under which it was made. */
const FRESH_MS = 5_000;

/**
 * A person's labels, corrections and rulings until the server has confirmed them. They are in the browser's storage, so
 * they outlast a reload or a crash, and any tab sends them. Two tabs may send the same one, which then acts once.
 */
export class Outbox {
  state: OutboxState;
  private readonly prefix: string;
  private readonly listeners = new Set<() => void>();
  private sending = Promise.resolve();
  private timer?: ReturnType<typeof setTimeout>;
  private failures = 0;

  constructor(
    private readonly userId: string,
    /** `late` is true if the person has had to wait for it. */
    private readonly onDelivered: (errand: Errand, outcome: { unneeded: string[]; late: boolean }) => void,
  ) {
    this.prefix = `touchstone.review.${userId}.`;
    this.state = { errands: this.stored(), offline: false };
  }

  /** Sends what is waiting, and follows other tabs, until the function that it returns is called. */
  start() {
    const follow = ({ key }: StorageEvent) => {
      if (key !== null && !key.startsWith(this.prefix)) return;
      this.publish();
      // The tab that made an errand sends it. This one steps in if that tab is closed first.
      this.flushIn(2_000);
    };
    addEventListener("storage", follow);
    addEventListener("online", this.flush);
    void this.flush();
    return () => {
      removeEventListener("storage", follow);
      removeEventListener("online", this.flush);
      clearTimeout(this.timer);
    };
  }

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Keeps an errand and begins to send it. It gives the errand's id. */
  add(errand: NewErrand): string {
    const stamp = Math.max(Date.now(), parseInt(this.stored().at(-1)?.id ?? "0") + 1);
    const id = `${stamp}.${randomKey()}`;
    this.store({ ...errand, id });
    this.publish();
    void this.flush();
    return id;
  }

  /** Like `add`, but waits for the first try. `kept` is the errand if that was refused or did not get through. */
  async send(errand: NewErrand): Promise<{ id: string; kept?: Errand }> {
    const id = this.add(errand);
    await this.flush();
    return { id, kept: this.stored().find((it) => it.id === id) };
  }

  /** Forgets an errand. Any that named it as what they replace now name what it did. */
  discard(errand: Errand) {
    for (const later of this.stored()) {
      if (errand.action !== "ruling" && later.action !== "ruling" && later.replaces === errand.id)
        this.store({ ...later, replaces: errand.replaces });
    }
    localStorage.removeItem(this.prefix + errand.id);
    this.publish();
  }

  /** Tries all that is waiting, after any round that is under way. */
  flush = () => (this.sending = this.sending.then(this.sendAll, this.sendAll));

  private flushIn(ms: number) {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.flush, ms);
  }

  private sendAll = async () => {
    const stuck = new Set<string | number>();
    const next = () => this.stored().find((it) => !it.refusal && !stuck.has(subjectOf(it)));
    for (let errand = next(); errand; errand = next()) if (!(await this.attempt(errand))) stuck.add(subjectOf(errand));
    if (stuck.size) this.flushIn(Math.min(500 * 2 ** this.failures++, 8_000));
    else this.failures = 0;
    this.publish(stuck.size > 0);
  };

  /** False if it is to be tried again. */
  private async attempt(errand: Errand) {
    const isOld = Date.now() - parseInt(errand.id) > FRESH_MS;
    try {
      if (isOld && (await api("GET /me", {}, patiently())).id !== this.userId) return false;
      const unneeded = await deliver(errand);
      localStorage.removeItem(this.prefix + errand.id);
      this.onDelivered(errand, { unneeded, late: isOld || this.state.offline });
    } catch (error) {
      const refusal = refusalOf(error);
      if (isTransient(refusal)) return false;
      const [first, ...later] = this.stored().filter((it) => subjectOf(it) === subjectOf(errand) && it.id >= errand.id);
      // If the person has since changed their mind, only their last word needs their attention.
      if (first?.id === errand.id && later.length) this.discard(errand);
      else if (first?.id === errand.id) this.store({ ...errand, refusal });
    }
    this.publish();
    return true;
  }

  private stored(): Errand[] {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    return keys.sort().flatMap((key) => (JSON.parse(localStorage.getItem(key) ?? "null") as Errand | null) ?? []);
  }

  private store(errand: Errand) {
    localStorage.setItem(this.prefix + errand.id, JSON.stringify(errand));
  }

  private publish(offline = this.state.offline) {
    this.state = { errands: this.stored(), offline };
    for (const listener of this.listeners) listener();
  }
}
