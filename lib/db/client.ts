import { AsyncLocalStorage } from "node:async_hooks";
import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { type Prisma, PrismaClient } from "./generated/client";
import { send, sqlMethods } from "./statements";

const TRANSACTION_MS = 300_000;

type Work = (tx: Prisma.TransactionClient) => Promise<unknown>;

/**
 * A Prisma client whose own SQL goes straight to `pg`, in and out of transactions. Through Prisma a small statement
 * takes three times as long, a long parameter is copied into JSON and back, and no two statements can be in flight.
 */
export function createClient(pool: pg.Pool): PrismaClient {
  // Prisma does not say which connection a transaction has, so the pool does.
  const opening = new AsyncLocalStorage<{ connection?: pg.PoolClient }>();
  const telling = overlay(pool, {
    query: pool.query.bind(pool),
    connect: async () => ((opening.getStore() ?? {}).connection = await pool.connect()),
  });
  const prisma = new PrismaClient({
    adapter: new PrismaPg(telling),
    // The embedded database has one connection, for which requests queue.
    transactionOptions: { maxWait: 120_000, timeout: TRANSACTION_MS + 10_000 },
  });

  async function runAlone(text: string, values: unknown[]) {
    const connection = await pool.connect();
    try {
      return await send(connection, text, values);
    } finally {
      connection.release();
    }
  }

  async function runWithin(tx: Prisma.TransactionClient, connection: pg.PoolClient, work: Work) {
    // Once Prisma has ended the transaction, the connection is someone else's.
    let endsAt = performance.now() + TRANSACTION_MS;
    let failure: unknown;
    const run = async (text: string, values: unknown[]) => {
      if (performance.now() > endsAt) throw new Error("This transaction has ended.");
      return send(connection, text, values).catch((error: unknown) => {
        // The statements behind a failed one say only that the transaction is aborted, and may be heard first.
        throw (failure ??= error);
      });
    };
    try {
      return await work(overlay(tx, sqlMethods(run)));
    } finally {
      endsAt = 0;
    }
  }

  function $transaction(work: Work | Prisma.PrismaPromise<unknown>[]) {
    if (Array.isArray(work)) return prisma.$transaction(work);
    const opened: { connection?: pg.PoolClient } = {};
    return opening.run(opened, () => prisma.$transaction((tx) => runWithin(tx, opened.connection!, work)));
  }

  return overlay(prisma, { ...sqlMethods(runAlone), $transaction });
}

const overlay = <T extends object>(base: T, own: Record<string | symbol, unknown>): T =>
  new Proxy(base, { get: (_, name) => (Object.hasOwn(own, name) ? own[name] : base[name as keyof T]) });
