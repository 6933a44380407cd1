import { AsyncLocalStorage } from "node:async_hooks";

/** `live` is work that someone is waiting on in order to act: the gate, a case on its way there, or a reviewer. */
export type Priority = "live" | "ordinary";

/** Live traffic that has paused for less than this is expected to go on. */
const LULL_MS = 10_000;

const current = new AsyncLocalStorage<Priority>();
let lastLiveAt = -Infinity;

/** Gives a priority to every statement that `work` sends, however deep. */
export const withPriority = <Result>(priority: Priority, work: () => Result) => current.run(priority, work);

export const currentPriority = () => current.getStore() ?? "ordinary";

/** For the gate and the review queue to call as they answer. */
export function noteLiveTraffic() {
  lastLiveAt = performance.now();
}

/** Whether this process is serving the gate or reviewers. Bulk work then takes shorter steps, at some cost in speed. */
export const hasLiveTraffic = () => performance.now() - lastLiveAt < LULL_MS;
