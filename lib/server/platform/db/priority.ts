import { AsyncLocalStorage } from "node:async_hooks";

/** `live` is work that someone is waiting on in order to act: the gate, a case on its way there, or a reviewer. */
export type Priority = "live" | "ordinary";

/** Live traffic that has paused for less than this is expected to go on. */
const LULL_MS = 10_000;

const current = new AsyncLocalStorage<Priority>();
let lastLiveAt = -Infinity;

/** Gives a priority to every statement that `work` sends, however deep. */
export function withPriority<Result>(priority: Priority, work: () => Result): Result {
  if (priority === "live") lastLiveAt = performance.now();
  return current.run(priority, work);
}

export const currentPriority = () => current.getStore() ?? "ordinary";

/** Whether this process is serving live work. Bulk work then takes shorter steps, which cost it some speed. */
export const hasLiveTraffic = () => performance.now() - lastLiveAt < LULL_MS;
