import { AsyncLocalStorage } from "node:async_hooks";

// Long reads are made of short statements, so refusing the next one stops any of them, on both databases.

const cancelling = new AsyncLocalStorage<AbortSignal | undefined>();

/** Once the signal aborts, the next SQL statement of this work throws the signal's reason, and is not sent. */
export const cancelWith = <Result>(signal: AbortSignal, work: () => Result) => cancelling.run(signal, work);

/** For work that one request begins and others wait for, such as filling a cache. */
export const uncancelled = <Result>(work: () => Result) => cancelling.run(undefined, work);

export const throwIfCancelled = () => cancelling.getStore()?.throwIfAborted();

export const isCancelled = () => cancelling.getStore()?.aborted ?? false;
