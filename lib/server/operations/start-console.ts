import { getDatabase } from "@/lib/db";
import { jobs, startupTasks } from "@/lib/server/jobs/registry";
import { startJobs } from "@/lib/server/jobs/worker";
import { readSettings } from "@/lib/settings";
import { lifecycle, type Started } from "./lifecycle";
import { loadSecret } from "./secret";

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
