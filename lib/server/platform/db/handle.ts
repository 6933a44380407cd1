import { AsyncLocalStorage } from "node:async_hooks";
import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { type Prisma, PrismaClient } from "./generated/client";
import { send } from "./send";
import { executeStatement, queryStatement, type SqlArguments, type Statement } from "./statement";

const TRANSACTION_MS = 300_000;

/**
 * The database, or a transaction on it. SQL goes straight to `pg`: through Prisma a small statement takes three times
 * as long, a long parameter is copied into JSON and back, and no two statements can be in flight.
 */
export type Tx = {
  /** Prisma's models, in the same transaction. */
  orm: Omit<Prisma.TransactionClient, `$${string}`>;
  /** Runs SQL and gives its rows. */
  query<Rows>(...sql: SqlArguments): Promise<Rows>;
  /** Runs SQL and gives the number of rows that it changed. */
  execute(...sql: SqlArguments): Promise<number>;
  /** For a library that writes its own SQL, with `$1` for its parameters. */
  queryText<Rows>(text: string, ...values: unknown[]): Promise<Rows>;
  run<Result>(statement: Statement<Result>): Promise<Result>;
  inTransaction: boolean;
};

export type Db = Tx & {
  transaction<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result>;
  disconnect(): Promise<void>;
};

type Results<Statements> = {
  [At in keyof Statements]: Statements[At] extends Statement<infer Result> ? Result : never;
};

/**
 * Sends statements without waiting for each answer. They run in order and take one round trip, so one that follows a
 * lock sees what the lock's last holder wrote. Given a generator, the database runs one while the next is being made.
 */
export function pipeline<Statements extends Statement<unknown>[]>(
  tx: Tx,
  statements: [...Statements],
): Promise<Results<Statements>>;
export function pipeline<Result>(tx: Tx, statements: Iterable<Statement<Result>>): Promise<Result[]>;
export async function pipeline(tx: Tx, statements: Iterable<Statement<unknown>>): Promise<unknown> {
  if (!tx.inTransaction) throw new Error("Outside a transaction, statements may take different connections.");
  const sent: Promise<unknown>[] = [];
  try {
    for (const statement of statements) sent.push(tx.run(statement));
  } catch (error) {
    await Promise.allSettled(sent);
    throw error;
  }
  return Promise.all(sent);
}

type Send = (text: string, values: unknown[]) => Promise<pg.QueryResult>;

function handleOn(orm: Tx["orm"], sendSql: Send, inTransaction: boolean): Tx {
  const run: Tx["run"] = ({ sql, read }) => sendSql(sql.text, sql.values).then(read);
  return {
    orm,
    run,
    inTransaction,
    query: (...sql) => run(queryStatement(...sql)),
    execute: (...sql) => run(executeStatement(...sql)),
    queryText: async <Rows>(text: string, ...values: unknown[]) => (await sendSql(text, values)).rows as Rows,
  };
}

export function createHandle(pool: pg.Pool): Db {
  // Prisma does not say which connection a transaction has, so its pool notes the one that it hands out.
  const opening = new AsyncLocalStorage<{ connection?: pg.PoolClient }>();
  const notingPool: pg.Pool = Object.assign(Object.create(pool), {
    query: pool.query.bind(pool),
    connect: async () => ((opening.getStore() ?? {}).connection = await pool.connect()),
  });
  const prisma = new PrismaClient({
    adapter: new PrismaPg(notingPool),
    // The embedded database has one connection, for which requests queue.
    transactionOptions: { maxWait: 120_000, timeout: TRANSACTION_MS + 10_000 },
  });

  const sendAlone: Send = async (text, values) => {
    const connection = await pool.connect();
    try {
      return await send(connection, text, values);
    } finally {
      connection.release();
    }
  };

  return {
    ...handleOn(prisma, sendAlone, false),
    disconnect: () => prisma.$disconnect(),
    transaction(work) {
      const opened: { connection?: pg.PoolClient } = {};
      return opening.run(opened, () => prisma.$transaction((orm) => runWithin(orm, opened.connection!, work)));
    },
  };
}

async function runWithin<Result>(orm: Tx["orm"], connection: pg.PoolClient, work: (tx: Tx) => Promise<Result>) {
  // Once Prisma has ended the transaction, the connection may be serving another request.
  let endsAt = performance.now() + TRANSACTION_MS;
  let failure: unknown;
  const sendWithin: Send = async (text, values) => {
    if (performance.now() > endsAt) throw new Error("This transaction has ended.");
    return send(connection, text, values).catch((error: unknown) => {
      // The statements behind a failed one say only that the transaction is aborted, and may reject first.
      throw (failure ??= error);
    });
  };
  try {
    return await work(handleOn(orm, sendWithin, true));
  } finally {
    endsAt = 0;
  }
}
