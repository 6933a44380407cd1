import type pg from "pg";
import PgBoss from "pg-boss";

/** The queue of every job that is not on a schedule. */
export const JOB_QUEUE = "jobs";

/** Creates or upgrades pg-boss's own tables, so that a job can be queued inside any later transaction. */
export async function installJobQueue(client: pg.ClientBase): Promise<void> {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => client.query(text, values) },
    supervise: false,
    schedule: false,
  });
  await boss.start();
  // "short" keeps one waiting job for each singleton key.
  await boss.createQueue(JOB_QUEUE, { name: JOB_QUEUE, policy: "short" });
}
