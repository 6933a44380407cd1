// Loaded into a server with `node --expose-gc --import`. Prints what it still holds after a full garbage collection.
import { isMainThread } from "node:worker_threads";

function report() {
  globalThis.gc?.();
  const { heapUsed, external, rss } = process.memoryUsage();
  console.error(`memory of ${process.pid}: ${JSON.stringify({ at: Date.now(), live: heapUsed + external, rss })}`);
}

if (isMainThread) setInterval(report, 2000).unref();
