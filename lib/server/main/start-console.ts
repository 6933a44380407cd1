import { readSettings } from "@/lib/server/platform/config/settings";
import { getDatabase } from "@/lib/server/platform/db";
import { startJobs } from "@/lib/server/platform/jobs/worker";
import { lifecycle, type Started } from "@/lib/server/platform/lifecycle/lifecycle";
import { loadSecret } from "@/lib/server/platform/secret/secret";
import { jobs, startupTasks } from "./jobs";

/** All that must happen before the first request is answered. */
export async function startConsole(answer: Started["answer"]): Promise<void> {
  try {
    const database = await getDatabase();
    process.env.NEXTAUTH_SECRET = await loadSecret(database, readSettings());
    for (const task of startupTasks) await task({ db: database.db, now: new Date() });
    const worker = await startJobs(database, jobs);
    lifecycle.onStarted?.({ answer, close: () => worker.stop().finally(database.close) });
  } catch (error) {
    // Next would bury the message in a stack trace, and go on answering 500.
    console.error(`Touchstone cannot start. ${(error as Error).message}`);
    process.exit(1);
  }
}
