import { SYSTEM } from "@/lib/rules/permissions";
import { defineJob, type Job } from "@/lib/server/platform/jobs/define-job";
import { loadTask } from "./find-task";
import type { TaskContext } from "./task-operation";

type TaskJob<Payload> = Pick<Job<Payload>, "name" | "lane" | "payload"> & {
  run(context: TaskContext & { signal: AbortSignal }, payload: Payload): Promise<unknown>;
};

/** A job that Touchstone does on one task. It leaves alone one that is hidden or archived. */
export const defineTaskJob = <Payload extends { task: string }>(job: TaskJob<Payload>) =>
  defineJob({
    ...job,
    async run(context, payload) {
      const task = await loadTask(context.db, payload.task);
      if (task && !task.hidden && !task.state.archived) await job.run({ ...context, actor: SYSTEM, task }, payload);
    },
  });
