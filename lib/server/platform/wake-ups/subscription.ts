import { entry } from "@/lib/common/collections";

const subscribers = new Map<string, Set<Subscription>>();
let mayWait = true;

/**
 * Lets a request sleep until one of its topics is woken. Subscribe before reading what you wait for: a wake-up that
 * comes between the read and `wait` is kept. A wake-up says only that it is worth reading again.
 */
export class Subscription {
  private woken = false;
  private resume?: () => void;

  constructor(private readonly topics: string[]) {
    for (const topic of topics) entry(subscribers, topic, () => new Set()).add(this);
  }

  /** Ends with `cancelled` when `signal` aborts or the server stops. */
  async wait(ms: number, signal?: AbortSignal): Promise<"woken" | "timeout" | "cancelled"> {
    const isCancelled = () => !mayWait || signal?.aborted;
    if (!this.woken && !isCancelled()) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.resume = resolve;
        timer = setTimeout(resolve, ms);
        signal?.addEventListener("abort", this.wake);
      });
      clearTimeout(timer);
      signal?.removeEventListener("abort", this.wake);
    }
    const { woken } = this;
    this.woken = false;
    if (isCancelled()) return "cancelled";
    return woken ? "woken" : "timeout";
  }

  readonly wake = () => {
    this.woken = true;
    this.resume?.();
  };

  close() {
    for (const topic of this.topics) {
      const others = subscribers.get(topic);
      if (others?.delete(this) && !others.size) subscribers.delete(topic);
    }
  }
}

export function wakeSubscribers(topic: string) {
  for (const subscription of subscribers.get(topic) ?? []) subscription.wake();
}

export function wakeAllSubscribers() {
  for (const topic of subscribers.keys()) wakeSubscribers(topic);
}

/** While it is false, every wait in this process is cancelled at once. */
export function allowWaiting(allowed: boolean) {
  mayWait = allowed;
  wakeAllSubscribers();
}
