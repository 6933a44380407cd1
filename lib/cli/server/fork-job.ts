import { fork } from "node:child_process";
import { once } from "node:events";
import { constants, getPriority, setPriority } from "node:os";
import { packagePath } from "@/lib/server/platform/config/package-root";
import type { QueuedJob } from "@/lib/server/platform/jobs/define-job";

/** Runs a job in a child process, which has a lower priority than this one and ends when this one does. */
export async function forkJob(job: QueuedJob, signal: AbortSignal): Promise<void> {
  const child = fork(packagePath("dist/cli/job.js"), [JSON.stringify(job)]);
  const stop = () => child.kill();
  signal.addEventListener("abort", stop);
  try {
    await once(child, "spawn");
    setPriority(child.pid!, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    const [code, killedBy] = await once(child, "exit");
    if (code !== 0) throw Object.assign(new Error("The job's process ended early."), { code: code ?? killedBy });
  } finally {
    signal.removeEventListener("abort", stop);
  }
}
