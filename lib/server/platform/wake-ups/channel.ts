// Wake-ups travel by LISTEN and NOTIFY, so they reach every process, and only once their transaction has committed.

import { setInterval as every, setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import type { Database, Tx } from "@/lib/server/platform/db";
import { log } from "@/lib/server/platform/log/log";
import { allowWaiting, wakeAllSubscribers, wakeSubscribers } from "./subscription";

/** Triggers in the migrations send on it too. */
const CHANNEL = "wake_up";
const RECONNECT_MS = 250;
/** A connection that only listens would never notice that a failover or a firewall has cut it off. */
const HEARTBEAT_MS = 5_000;

export const sendWakeUps = (tx: Tx, topics: string[]) =>
  tx.execute`SELECT pg_notify(${CHANNEL}, topic) FROM unnest(${topics}::text[]) AS topic`;

/** Passes the database's wake-ups to this process's subscriptions. The function that it gives cancels their waits. */
export async function listenForWakeUps({ pool, kind }: Database): Promise<() => void> {
  const stopping = new AbortController();
  allowWaiting(true);
  if (kind === "embedded") await listenOnOnlyConnection(pool);
  else void listenOnOwnConnection(pool.options, stopping.signal);
  return () => {
    stopping.abort();
    allowWaiting(false);
  };
}

async function listen(client: pg.ClientBase) {
  client.on("notification", ({ payload }) => wakeSubscribers(payload!));
  await client.query(`LISTEN ${CHANNEL}`);
  // What was sent while no connection listened is lost, so everyone reads again.
  wakeAllSubscribers();
}

async function listenOnOnlyConnection(pool: pg.Pool) {
  const client = await pool.connect();
  // If this fails, the connection is lost again, and the next one listens.
  pool.on("connect", (replacement) => void listen(replacement).catch(() => {}));
  await listen(client).finally(() => client.release());
}

async function listenOnOwnConnection(options: pg.ClientConfig, stopping: AbortSignal) {
  const timeouts = { connectionTimeoutMillis: HEARTBEAT_MS, query_timeout: HEARTBEAT_MS };
  let warned = false;
  while (!stopping.aborted) {
    const client = new pg.Client({ ...options, ...timeouts, pipeline: false });
    const lost = new AbortController();
    const leave = (cause: unknown) => lost.abort(cause);
    client.on("error", leave);
    stopping.addEventListener("abort", leave);
    try {
      await client.connect();
      await listen(client);
      warned = false;
      for await (const heartbeat of every(HEARTBEAT_MS, "SELECT", { signal: lost.signal }))
        await client.query(heartbeat);
    } catch (error) {
      const err: unknown = lost.signal.reason ?? error;
      if (!warned && !stopping.aborted) log.warn({ err }, "long polls wait for the database to come back");
      warned = true;
    }
    stopping.removeEventListener("abort", leave);
    // Not awaited, since a connection that was cut off never confirms.
    client.end().catch(() => {});
    await sleep(RECONNECT_MS, undefined, { ref: false });
  }
}
