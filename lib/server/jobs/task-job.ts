import { SYSTEM } from "@/lib/rules/permissions";
import type { TaskContext } from "../operation";
import { loadTask } from "../tasks/find-task";
import { defineJob } from "./define-job";

/** A job that Touchstone does on one task. It leaves alone a hidden one, whose history is still being written. */
export const defineTaskJob = <Data>(
  name: string,
  run: (context: TaskContext & { signal: AbortSignal }, data: Data) => Promise<unknown>,
) =>
  defineJob<Data & { task: string }>({
    name,
    async run(context, data) {
      const task = await loadTask(context.db, data.task);
      if (task && !task.hidden) await run({ ...context, actor: SYSTEM, task }, data);
    },
  });
