import type pg from "pg";
import { currentPriority } from "./priority";
import { PriorityQueue } from "./priority-queue";

type Callback = (error: Error | undefined, client?: pg.PoolClient, release?: pg.PoolClient["release"]) => void;

/** Makes a pool of one connection hand it out by priority, and not in order of arrival. */
export function prioritisePool(pool: pg.Pool): pg.Pool {
  const queue = new PriorityQueue();
  const connectNow: () => Promise<pg.PoolClient> = pool.connect.bind(pool);
  pool.on("release", () => queue.release());

  async function connectInTurn() {
    await new Promise<void>((start) => queue.request(currentPriority(), start));
    return connectNow().catch((error: unknown) => {
      queue.release();
      throw error;
    });
  }

  // `pool.query` connects with a callback.
  function connect(callback?: Callback) {
    if (!callback) return connectInTurn();
    connectInTurn().then((client) => callback(undefined, client, client.release), callback);
  }
  return Object.assign(pool, { connect });
}
