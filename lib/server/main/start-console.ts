import { listenTo } from "@/lib/server/core/events/events";
import type { Settings } from "@/lib/server/platform/config/settings";
import { configuredLocation, openDatabase } from "@/lib/server/platform/db";
import type { ForkJob } from "@/lib/server/platform/jobs/define-job";
import { startJobs } from "@/lib/server/platform/jobs/worker";
import { loadSecret } from "@/lib/server/platform/secret/secret";
import { listenForWakeUps } from "@/lib/server/platform/wake-ups/channel";
import { jobs, startupTasks } from "./jobs";
import { listeners } from "./listeners";

/**
 * Opens the database and starts the jobs: all that comes before the first request. To stop, call `endLongPolls`, let the
 * requests finish, and call `close`.
 */
export async function startConsole(settings: Settings, fork?: ForkJob) {
  listenTo(listeners);
  const database = await openDatabase(configuredLocation(settings));
  process.env.NEXTAUTH_SECRET = await loadSecret(database, settings);
  for (const task of startupTasks) await task({ db: database.db, now: new Date() });
  // No other process can open the embedded database.
  const worker = await startJobs(database, jobs, { fork: database.kind === "postgres" ? fork : undefined });
  const endLongPolls = await listenForWakeUps(database);
  return { database, endLongPolls, close: () => worker.stop().finally(database.close) };
}
