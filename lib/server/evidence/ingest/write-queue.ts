import pLimit, { type LimitFunction } from "p-limit";
import { entry } from "@/lib/common/collections";
import type { TaskContext } from "@/lib/server/core/tasks/task-operation";
import type { Tx } from "@/lib/server/platform/db";
import { withPriority } from "@/lib/server/platform/db/priority";

const writeQueues = new Map<number, LimitFunction>();

/**
 * A task's large batches are written one at a time. One writes, one waits for the lock, and the rest wait in this queue with
 * no connection. Otherwise a burst would take the whole pool, and the gate would wait too.
 */
export const queueWrite = <T>({ db, task }: TaskContext, write: (tx: Tx) => Promise<T>) =>
  entry(writeQueues, task.id, () => pLimit(2))(() => withPriority("ordinary", () => db.transaction(write)));
