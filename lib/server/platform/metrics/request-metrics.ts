import { collectDefaultMetrics, Histogram, Registry } from "prom-client";
import { log } from "@/lib/server/platform/log/log";

function createMetrics() {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  const requests = new Histogram({
    name: "touchstone_http_request_duration_seconds",
    help: "Time until an API request was answered, in this process.",
    labelNames: ["route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [registry],
  });
  return { registry, requests };
}

let metrics: ReturnType<typeof createMetrics> | undefined;

/** What this process has measured of itself. */
export const processMetrics = () => (metrics ??= createMetrics());

/** `route` is the pattern, never the address, which may hold a case's id, a search or a token. */
export type RequestFacts = { route: string; actor?: string; code?: string };

export function observeRequest(facts: RequestFacts, status: number, ms: number): void {
  processMetrics().requests.observe({ route: facts.route, status }, ms / 1000);
  log.info({ ...facts, status, ms: Math.round(ms) }, "request");
}
