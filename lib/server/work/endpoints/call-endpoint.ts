import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { entry } from "@/lib/common/collections";
import { formatCount, formatMoney } from "@/lib/common/format";
import type { Db, Prisma } from "@/lib/server/platform/db";
import type { Failure } from "./refusals";
import { unseal } from "./seal";
import { sendRequest } from "./send-request";
import { reserveSpending } from "./spending";

/** The longest wait before a retry. An endpoint that asks for more is not tried again in this call. */
const MAX_WAIT_MS = 60_000;
const FIRST_WAIT_MS = 500;
const MAX_BACK_OFF_MS = 8_000;

export type Caller = {
  /** Not a transaction: what is spent must stay counted whatever becomes of the caller. */
  db: Db;
  endpoint: Prisma.EndpointModel;
  now: () => Date;
  /** Ends the call at once, whether it is waiting or in flight. */
  signal?: AbortSignal;
  /** Ends the call if it is waiting. One in flight is paid for, so it is left to finish. */
  halt?: AbortSignal;
  /** A cap of the caller's own, beside the endpoint's. Calls take what they cost out of `leftUsd`. */
  budget?: { leftUsd: number };
};

export type Call = {
  /** Such as "/embeddings". */
  path: string;
  body: unknown;
  /** The most that one attempt can cost. */
  mostUsd: number;
  /** What a reply cost, or null if it does not say. It then counts at the most. */
  costOf(reply: unknown): number | null;
};

/** `costUsd` is what was counted against the cap, over every attempt. `latencyMs` is that of the last. */
export type Paid = { costUsd: number; latencyMs: number };
export type Called = Paid & ({ kind: "reply"; body: unknown } | Failure);

const newTraffic = () => ({ calls: pLimit(1), reserving: pLimit(1), unsettled: new Set<Promise<void>>() });
/** For each endpoint, shared by all that this process asks of it. */
const traffic = new Map<number, ReturnType<typeof newTraffic>>();

const ABORTED = { kind: "aborted", reason: "It was stopped." } as const;
const capped = (reason: string): Failure => ({ kind: "capped", reason });

/** Sets money aside for one attempt. While other attempts hold the room that it needs, it waits for them to settle. */
function reserve({ db, endpoint, now, budget = { leftUsd: Infinity } }: Caller, most: number) {
  const { reserving, unsettled } = entry(traffic, endpoint.id, newTraffic);
  return reserving(async () => {
    for (;;) {
      const others = [...unsettled];
      const affordable = most <= budget.leftUsd;
      const settle = affordable && (await reserveSpending(db, endpoint, most, now()));
      if (settle) {
        budget.leftUsd -= most;
        let done = () => {};
        const settled = new Promise<void>((resolve) => (done = resolve));
        unsettled.add(settled);
        return (cost: number) => {
          budget.leftUsd += most - cost;
          return settle(cost).finally(() => (unsettled.delete(settled), done()));
        };
      }
      if (others.length) await Promise.race(others);
      else if (!affordable) return capped(`The next call could cost ${formatMoney(most)}, more than is left to spend.`);
      else
        return capped(
          `${endpoint.name} has no room left under its cap of ${formatMoney(endpoint.monthlyCapUsd)} a month.`,
        );
    }
  });
}

/**
 * Posts to an endpoint within its limit of calls at once and its cap, and retries what is worth retrying. No failure's
 * reason holds the secret. It throws only if the database fails or the secret cannot be decrypted.
 */
export async function callEndpoint(caller: Caller, { path, body, mostUsd, costOf }: Call): Promise<Called> {
  const { endpoint, signal, halt } = caller;
  const secret = endpoint.sealedSecret && unseal(endpoint.sealedSecret);
  const stopped = AbortSignal.any([signal, halt].filter((it) => !!it));
  const { calls } = entry(traffic, endpoint.id, newTraffic);
  calls.concurrency = endpoint.concurrency;
  const paid = { costUsd: 0, latencyMs: 0 };
  let begun = false;

  async function attempts(): Promise<{ kind: "reply"; body: unknown } | Failure> {
    begun = true;
    for (let tried = 0; !stopped.aborted; tried++) {
      const settle = await reserve(caller, mostUsd);
      if (typeof settle !== "function") return settle;
      if (stopped.aborted) return settle(0).then(() => ABORTED);
      const started = performance.now();
      const attempt = await sendRequest(endpoint, { path, body, secret, signal });
      paid.latencyMs = Math.round(performance.now() - started);
      let cost = attempt.kind === "reply" || attempt.billed ? mostUsd : 0;
      try {
        if (attempt.kind === "reply") cost = costOf(attempt.body) ?? mostUsd;
      } finally {
        paid.costUsd += cost;
        await settle(cost);
      }
      if (attempt.kind === "reply") return attempt;

      const { kind, unsure, status, retry, waitMs = backOffMs(tried) } = attempt;
      const reason = withoutSecret(attempt.reason, secret).slice(0, 500).toWellFormed().replaceAll("\0", "");
      if (waitMs > MAX_WAIT_MS)
        return {
          kind: "trouble",
          reason: `${reason} (It asks for a wait of ${formatCount(Math.ceil(waitMs / 60_000))} minutes.)`,
        };
      if (!retry || tried >= endpoint.retries) return { kind, reason, unsure, status };
      await sleep(waitMs, null, { signal: stopped }).catch(() => {});
    }
    return ABORTED;
  }

  // A call that is stopped while it queues behind others does not wait for its turn.
  const outcome = await new Promise<Awaited<ReturnType<typeof attempts>>>((resolve, reject) => {
    const leave = () => begun || resolve(ABORTED);
    if (stopped.aborted) return leave();
    stopped.addEventListener("abort", leave);
    calls(attempts)
      .then(resolve, reject)
      .finally(() => stopped.removeEventListener("abort", leave));
  });
  return { ...outcome, ...paid };
}

const backOffMs = (tried: number) => Math.min(MAX_BACK_OFF_MS, FIRST_WAIT_MS * 2 ** tried) * (1 - Math.random() / 4);

/** A stand-in such as "x" or "ollama" is no secret, and taking it out would spoil the reply. */
export const withoutSecret = (text: string, secret: string | null) =>
  secret && secret.length >= 8 ? text.replaceAll(secret, "[secret]") : text;
