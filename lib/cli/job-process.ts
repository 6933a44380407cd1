// The child process that `forkJob` starts. It may be killed at any moment, since a job is safe to repeat.
import { listenTo } from "@/lib/server/core/events/events";
import { jobs } from "@/lib/server/main/jobs";
import { listeners } from "@/lib/server/main/listeners";
import { configuredLocation, openEngine } from "@/lib/server/platform/db";
import { createHandle } from "@/lib/server/platform/db/handle";
import { type QueuedJob, runJob } from "@/lib/server/platform/jobs/define-job";
import { log } from "@/lib/server/platform/log/log";
import { tuneV8 } from "./server/tune-v8";

const job = JSON.parse(process.argv[2]!) as QueuedJob;
process.on("disconnect", () => process.exit(1));
if (!process.connected) process.exit(1);
tuneV8({ embedded: false });

listenTo(listeners);

try {
  const db = createHandle((await openEngine(configuredLocation())).pool);
  await runJob(jobs, { db, now: new Date(), signal: new AbortController().signal }, job);
  process.exit(0);
} catch (err) {
  log.error({ job: job.name, data: job.data, err }, "job interrupted");
  process.exit(1);
}
