import type { Permission } from "@/lib/schemas/roles";
import { operation, type Context } from "@/lib/server/core/access/operation";
import { findTask, type Task } from "./find-task";

export type TaskContext = Context & { task: Task };

/** A use case on one task, which the input names. A task beyond the actor's reach is not found. */
export function taskOperation<In, Out>(permission: Permission, run: (context: TaskContext, input: In) => Promise<Out>) {
  return operation(permission, async (context, { task, ...input }: In & { task: string }) =>
    run({ ...context, task: await findTask(context, task) }, input as In),
  );
}
