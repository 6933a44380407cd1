import pLimit, { type LimitFunction } from "p-limit";
import { entry } from "@/lib/common/collections";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";

const turns = new Map<number, LimitFunction>();

/**
 * A task's batches are written one at a time. All but the next wait here, with no connection: waiting for the lock
 * instead, a burst of them would take the whole pool, and the gate would wait with them.
 */
export const inTurn = <T>({ db, task }: TaskContext, write: (tx: Tx) => Promise<T>) =>
  entry(turns, task.id, () => pLimit(2))(() => db.transaction(write));
