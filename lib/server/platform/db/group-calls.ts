import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { entry } from "@/lib/common/collections";
import type { Db, Tx } from "./handle";
import { outageOf } from "./outage";
import { currentPriority, type Priority, withPriority } from "./priority";

const MAX_CALLS = 128;

/** A group works for all its callers, so it takes on the context of none: one that leaves must not cancel it. */
const outsideAnyRequest = AsyncLocalStorage.snapshot();

const isPool = (db: Tx): db is Db => !db.inTransaction;

type Grouping<Call, Result> = {
  /** Only calls with the same key share a group. */
  keyOf?: (call: Call) => string | number;
  /** Gives `run` a transaction. Calls may then join until it has begun, which can take a wait for a connection. */
  inTransaction?: boolean;
  /** Does all of the calls or none, and gives a result for each, in their order. */
  run: (db: Tx, calls: [Call, ...Call[]]) => Promise<Result[]>;
};

type Waiting<Call, Result> = {
  call: Call;
  priority: Priority;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
};

/**
 * Group commit, for reads as well as writes. Calls that arrive while a group is at work go together as the next one,
 * so they share its statements and its commit. A lone call waits for no timer, and none joins a group that has begun,
 * so each sees all that was committed before it was made.
 *
 * A group that fails is tried again in halves, until the call at fault has failed alone.
 */
export function groupCalls<Call, Result>({ keyOf, inTransaction, run }: Grouping<Call, Result>) {
  type Queue = Waiting<Call, Result>[];
  const queuesOf = new WeakMap<Db, Map<unknown, Queue>>();

  /** Takes a group off the front of the queue, and answers it. */
  async function settle(db: Db, queue: Queue): Promise<void> {
    let taken: Queue | undefined;
    const group = () => (taken ??= queue.splice(0, MAX_CALLS));
    const runGroup = (tx: Tx) => run(tx, group().map(({ call }) => call) as [Call, ...Call[]]);
    const priority = queue.some((it) => it.priority === "live") ? "live" : "ordinary";
    try {
      const results = await withPriority(priority, () => (inTransaction ? db.transaction(runGroup) : runGroup(db)));
      group().forEach(({ resolve }, at) => resolve(results[at]!));
    } catch (error) {
      if (group().length === 1 || outageOf(error)) return group().forEach(({ reject }) => reject(error));
      const half = Math.ceil(group().length / 2);
      await settle(db, group().slice(0, half));
      await settle(db, group().slice(half));
    }
  }

  async function drain(db: Db, queues: Map<unknown, Queue>, key: unknown) {
    const queue = queues.get(key)!;
    while (queue.length) {
      // The requests that came in with the first get this far before the turn ends.
      await nextTurn();
      await settle(db, queue);
    }
    queues.delete(key);
  }

  return async (db: Tx, call: Call): Promise<Result> => {
    if (!isPool(db)) return (await run(db, [call]))[0]!;
    const queues = entry(queuesOf, db, () => new Map<unknown, Queue>());
    const key = keyOf?.(call);
    return new Promise((resolve, reject) => {
      const isIdle = !queues.has(key);
      entry(queues, key, () => []).push({ call, priority: currentPriority(), resolve, reject });
      if (isIdle) void outsideAnyRequest(drain, db, queues, key);
    });
  };
}

/** A read that concurrent callers with the same key share. They get the same object, and must not change it. */
export const groupReads = <Result>(read: (db: Tx, key: string) => Promise<Result>) =>
  groupCalls<string, Result>({
    keyOf: (key) => key,
    run: async (db, keys) => Array<Result>(keys.length).fill(await read(db, keys[0])),
  });
