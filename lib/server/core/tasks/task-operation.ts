import type { Permission } from "@/lib/schemas/roles";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { findTask, refuseIfArchived, type Task } from "./find-task";

export type TaskContext = Context & { task: Task };

/** An archived task can still be read, have its gate asked, and have its text erased. */
const OPEN_WHEN_ARCHIVED: Permission[] = [
  "read",
  "cases.read",
  "gold.read",
  "review.label",
  "gate.ask",
  "settings.manage",
];

/** A use case on one task, which the input names. A task beyond the actor's reach is not found. */
export function taskOperation<In, Out>(permission: Permission, run: (context: TaskContext, input: In) => Promise<Out>) {
  return operation(permission, async (context, { task, ...input }: In & { task: string }) => {
    const found = await findTask(context, task);
    if (!OPEN_WHEN_ARCHIVED.includes(permission)) refuseIfArchived(found);
    return run({ ...context, task: found }, input as In);
  });
}
